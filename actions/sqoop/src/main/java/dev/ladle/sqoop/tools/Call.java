package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.CommandParser;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.Word;
import dev.ladle.sqoop.connections.Connections;
import dev.ladle.sqoop.console.Console;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.ConnectionFlags;
import dev.ladle.sqoop.options.GenericSettings;
import dev.ladle.sqoop.options.LocalFiles;
import dev.ladle.sqoop.options.Secrets;
import dev.ladle.sqoop.options.TimeZones;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.importing.Preparation;
import dev.ladle.transfer.importing.Tracking;
import java.util.List;
import java.util.Optional;

/**
 * A command and all that it runs with.
 *
 * @param workplace already under the command's generic arguments
 * @param origin absent outside a workflow
 * @param prepare the action's {@code <prepare>}, which is run at most once
 * @param tracking who keeps the cursor, if the command is an incremental import
 */
public record Call(
        Command command,
        Workplace workplace,
        Console console,
        Optional<Origin> origin,
        Preparation prepare,
        Tracking tracking) {

    /** Parses words whose options files have been expanded. */
    public static Call of(List<Word> words, Workplace workplace, Console console, Optional<ActionContext> action) {
        Secrets.in(words).forEach(workplace::conceal);
        Command command = CommandParser.parse(words);
        Call call = new Call(
                command,
                workplace,
                console,
                action.map(ActionContext::origin),
                action.<Preparation>map(ActionPreparation::new).orElse(() -> {}),
                action.isPresent() ? new Tracking.Inline() : new Tracking.Bare());
        return call.running(command, call.tracking());
    }

    /** This call with the flags that its {@code --connection} stands for, if it has one. */
    Call loggingIn() {
        return command.text(Flag.CONNECTION)
                .map(name -> with(new Connections(workplace).get(name).access().applyTo(command)))
                .orElse(this);
    }

    /** Another command under the same generic arguments. */
    Call with(Command other) {
        return new Call(other, workplace, console, origin, prepare, tracking);
    }

    /** Another command in this one's place, under its own generic arguments as well. */
    Call running(Command other, Tracking keeper) {
        Workplace place = Transfers.explained(() -> GenericSettings.apply(other, workplace));
        return new Call(other, place, console, origin, prepare, keeper);
    }

    public LocalFiles localFiles() {
        return new LocalFiles(workplace);
    }

    public TimeZones zones() {
        return new TimeZones(command, workplace.settings());
    }

    public Transfers transfers() {
        return new Transfers(workplace, origin);
    }

    public ConnectionOptions connection() {
        return ConnectionFlags.of(command, workplace, console);
    }
}

package dev.ladle.sqoop.tools;

import dev.ladle.connector.Argument;
import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.schema.text.HCatalogUri;
import dev.ladle.schema.xml.Element;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.sqoop.options.CommandTimeZones;
import dev.ladle.sqoop.options.ConnectionFlags;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.GenericArgumentsApplier;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.LocalPathResolver;
import dev.ladle.sqoop.options.PasswordResolver;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.sqoop.options.UserConsole;
import dev.ladle.sqoop.saved.SavedJobGroups;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.sqlsource.DatabaseTableSourceSpec;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/**
 * A command and all that it runs with.
 *
 * @param workplace already under the command's generic arguments
 * @param origin absent outside a workflow
 * @param prepare the action's {@code <prepare>}, which is run at most once
 * @param tracking who keeps the cursor, if the command is an incremental import
 */
public record ToolInvocation(
        SqoopCommand command,
        Workplace workplace,
        UserConsole console,
        Optional<Origin> origin,
        PrepareAction prepare,
        IncrementalCursorOwner tracking)
        implements CommandContext {
    /** Parses words whose options files have been expanded. */
    public static ToolInvocation of(
            List<Argument> words, Workplace workplace, UserConsole console, Optional<ActionContext> action) {
        SqoopCommand command = parse(words, workplace);
        ToolInvocation call = new ToolInvocation(
                command,
                workplace,
                console,
                action.map(ActionContext::origin),
                action.<PrepareAction>map(ActionPreparation::new).orElse(PrepareAction.NONE),
                action.isPresent() ? new IncrementalCursorOwner.Inline() : new IncrementalCursorOwner.AdHoc());
        return call.running(command, call.tracking());
    }

    /** Parses a command with the connectors in the workplace's jars and in its own {@code -libjars}. */
    static SqoopCommand parse(List<Argument> words, Workplace workplace) {
        ArgumentSecrets.in(words).forEach(workplace::conceal);
        HadoopGenericArguments generic =
                SqoopCommandParser.generic(words.stream().skip(1).toList());
        return SqoopCommandParser.parse(
                words, UserErrors.explained(() -> GenericArgumentsApplier.connectors(generic, workplace)));
    }

    /** This call with the flags that its {@code --connection} stands for, if it has one. */
    ToolInvocation loggingIn() {
        return command.text(Flag.CONNECTION)
                .map(name -> with(
                        new NamedConnectionStore(workplace).get(name).access().applyTo(command)))
                .orElse(this);
    }

    /** Records a change to a saved job, with the action that made it if a workflow did. */
    void audit(String verb, SavedJobName job, String detail) {
        String by = origin.map(action -> " by " + action.node() + " of run " + action.runId())
                .orElse("");
        workplace.audit(verb, job.label(), (detail + by).strip());
    }

    /** Another command under the same generic arguments. */
    ToolInvocation with(SqoopCommand other) {
        return new ToolInvocation(other, workplace, console, origin, prepare, tracking);
    }

    /** This call with its tasks on threads, whatever the runner is. */
    ToolInvocation inThisProcess() {
        return workplace.tasks().remote()
                ? new ToolInvocation(
                        command,
                        workplace.with(Map.of("ladle.runner", "local"), List.of()),
                        console,
                        origin,
                        prepare,
                        tracking)
                : this;
    }

    /** Another command in this one's place, under its own generic arguments as well. */
    ToolInvocation running(SqoopCommand other, IncrementalCursorOwner keeper) {
        Workplace place = UserErrors.explained(() -> GenericArgumentsApplier.apply(other, workplace));
        Map<String, String> implied = ConnectorRegistry.of(place.classLoader()).connectors().stream()
                .filter(connector -> connector.handles(other))
                .findFirst()
                .map(connector -> connector.impliedSettings(other, place.settings()))
                .orElse(Map.of());
        return new ToolInvocation(
                other, implied.isEmpty() ? place : place.with(implied, List.of()), console, origin, prepare, keeper);
    }

    /** The connector that runs the command. Absent if it involves only a database and files. */
    Optional<TransferConnector> connector() {
        return connectors().handling(command);
    }

    /** The importer of the command's connector, or else the one for directories. */
    TableImporter importer() throws IOException {
        Optional<TransferConnector> connector = connector();
        return connector.isPresent() ? connector.get().importer(this) : new DirectoryImporter(this);
    }

    /** The group of saved jobs that a {@code job} command works on. */
    String jobGroup() {
        return SavedJobGroups.chosen(command.text(Flag.META_CONNECT), workplace);
    }

    /** The saved job that a flag such as {@code --exec} names. */
    SavedJobName jobName(Flag flag) {
        return new SavedJobName(jobGroup(), command.required(flag));
    }

    public ConnectorRegistry connectors() {
        return ConnectorRegistry.of(workplace.classLoader());
    }

    @Override
    public Path localFile(String name) {
        return localFiles().forReading(name);
    }

    @Override
    public String readPassword(String file) {
        return new PasswordResolver(workplace, console).fromFile(file);
    }

    @Override
    public Optional<String> askPassword(String prompt) {
        return new PasswordResolver(workplace, console).ask(prompt);
    }

    LocalPathResolver localFiles() {
        return new LocalPathResolver(workplace);
    }

    CommandTimeZones zones() {
        return new CommandTimeZones(command, workplace.settings());
    }

    /** The import that the command's standard flags describe. */
    ImportRequest importRequest(ConnectionOptions connection, TransferEnvironment environment) {
        DatabaseTableSourceSpec source = new DatabaseTableSourceSpec(
                connection,
                TableFlags.source(command),
                ImportFlags.incremental(command, tracking),
                zones().files(),
                command.has(Flag.VALIDATE));
        return new ImportRequest(this, environment, source, prepare);
    }

    TransferContext transferContext() {
        return TransferContext.of(workplace);
    }

    @Override
    public FormatOptions format(TextDialect defaults) {
        return FormatFlags.of(
                command, FormatFlags.outputDialect(command, defaults), workplace.settings(), zones().files());
    }

    @Override
    public Location targetDirectory() {
        return ImportFlags.directory(command, this::locate);
    }

    /** Reads or asks for the password, so call it once for a command. */
    ConnectionOptions connection() {
        return ConnectionFlags.of(command, workplace, console);
    }

    /** The {@code <prepare>} of a workflow's action. */
    private record ActionPreparation(ActionContext action) implements PrepareAction {
        @Override
        public void run() {
            action.prepare().run();
        }

        @Override
        public boolean deletesFrom(Location directory) throws IOException {
            Storage storage = TransferContext.of(action.workplace()).storage();
            for (Element prepare : action.body().children("prepare")) {
                for (Element delete : prepare.children("delete")) {
                    String path = delete.requiredAttribute("path");
                    for (FileStatus match : HCatalogUri.hasScheme(path)
                            ? List.<FileStatus>of()
                            : action.workplace().files().matchesToDelete(path)) {
                        String deleted =
                                storage.canonical(new Location(match.getPath().toString()))
                                                .text() + "/";
                        String kept = directory.text() + "/";
                        boolean hidden = match.getPath().getName().matches("[._].*");
                        if (kept.startsWith(deleted) || (deleted.startsWith(kept) && !hidden)) {
                            return true;
                        }
                    }
                }
            }
            return false;
        }
    }
}

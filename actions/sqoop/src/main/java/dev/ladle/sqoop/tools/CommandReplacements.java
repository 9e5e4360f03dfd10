package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Lists what {@code ladle.remap} would replace in a command, with its saved job and named connections. */
public final class CommandReplacements {
    /** These name files on local disk, whatever the name node is. */
    private static final Set<Flag> LOCAL =
            Set.of(Flag.CONNECTION_PARAM_FILE, Flag.TABLES_FILE, Flag.JAR_FILE, Flag.OUTDIR, Flag.BINDIR);

    private CommandReplacements() {}

    /** A job or connection that does not exist yet is left out, since an earlier action may make it. */
    public static List<Replacement> of(SqoopCommand given, Workplace workplace) {
        ToolInvocation call = new ToolInvocation(
                given,
                workplace,
                line -> {},
                Optional.empty(),
                PrepareAction.NONE,
                new IncrementalCursorOwner.Inline());
        List<Replacement> found = new ArrayList<>();
        try {
            call = given.has(Flag.EXEC) ? new SavedJobExecTool(call).resolved() : call.running(given, call.tracking());
            call = call.loggingIn();
            call.command()
                    .text(Flag.TARGET_CONNECTION)
                    .map(name -> new NamedConnectionStore(workplace)
                            .get(name)
                            .access()
                            .url())
                    .ifPresent(url -> found.add(
                            new Replacement(url, workplace.files().remap().url(url))));
        } catch (LadleException e) {
            LoggerFactory.getLogger(CommandReplacements.class)
                    .debug("The plan lists only the replacements that are known so far");
        }
        FileSystems files = call.workplace().files();
        call.command().flags().forEach((flag, value) -> {
            if (flag.type() == FlagValueType.URL && !flag.equals(Flag.META_CONNECT)) {
                found.add(new Replacement(value.strip(), files.remap().url(value.strip())));
            } else if (LOCAL.contains(flag)) {
                found.add(new Replacement(value, files.remap().localPath(value)));
            } else if (flag.type() == FlagValueType.PATH && !flag.group().equals(FlagGroup.NO_EFFECT)) {
                files.replacementOf(value).ifPresent(found::add);
            }
        });
        found.forEach(replacement ->
                ConnectionOptions.of(replacement.from()).secrets().forEach(workplace::conceal));
        return found;
    }
}

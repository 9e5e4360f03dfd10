package dev.ladle.app.sqoop;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.sqoop.migrate.SavedJobMigration;
import dev.ladle.sqoop.migrate.SavedJobMigrationResult;
import dev.ladle.sqoop.migrate.SqoopMetastoreLogin;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        description = {
            "Bring saved jobs, last values and recorded passwords over from Sqoop's metastore.",
            "That metastore is only read. Repeating it never moves a last value back."
        },
        footer = {
            "  ladle migrate ~/.sqoop",
            "  ladle migrate shared-metastore --meta-connect jdbc:hsqldb:hsql://meta:16000/sqoop",
            "  ladle migrate jdbc:mysql://meta/sqoop --meta-username sqoop --password-file secret"
        })
public final class MigrateSqoopJobsCommand extends Subcommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "SQOOP_METASTORE",
            description = "The metastore's directory, its .script file, or its JDBC URL.")
    private String location = "";

    @Option(names = "--meta-connect", paramLabel = "URL", description = "The URL by which commands reach these jobs.")
    private Optional<String> metaConnect = Optional.empty();

    @Option(
            names = {"--meta-username", "--username"},
            paramLabel = "NAME",
            description = "The metastore's user.")
    private Optional<String> user = Optional.empty();

    @Option(
            names = {"--meta-password", "--password"},
            paramLabel = "PASSWORD",
            description = "That user's password.")
    private Optional<String> password = Optional.empty();

    @Option(names = "--password-file", paramLabel = "FILE", description = "A file that holds that password.")
    private Optional<String> passwordFile = Optional.empty();

    @Override
    public Integer call() {
        List<SavedJobMigrationResult> jobs = invocation()
                .command(
                        "migrate",
                        workplace -> new SavedJobMigration(workplace)
                                .run(location, metaConnect, new SqoopMetastoreLogin(user, password, passwordFile)));
        long migrated = jobs.stream()
                .filter(job -> job.outcome() != SavedJobMigrationResult.Outcome.SKIPPED)
                .count();
        print(json(jobs), () -> print(jobs, migrated));
        return migrated == jobs.size() ? 0 : 1;
    }

    private void print(List<SavedJobMigrationResult> jobs, long migrated) {
        TextTable table = new TextTable("JOB", "RESULT", "LAST VALUE");
        jobs.forEach(job -> table.add(
                job.name(),
                job.outcome().name().toLowerCase(Locale.ROOT),
                job.lastValue().orElse("")));
        print(table);
        jobs.forEach(job -> job.notes().forEach(note -> println(job.name() + ": " + note)));
        println("Migrated " + migrated + " of " + TerminalFormat.count(jobs.size(), "job") + ".");
    }

    private static ArrayNode json(List<SavedJobMigrationResult> jobs) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        for (SavedJobMigrationResult job : jobs) {
            ObjectNode entry = list.addObject()
                    .put("name", job.name())
                    .put("outcome", job.outcome().name())
                    .put("lastValue", job.lastValue().orElse(null));
            job.notes().forEach(entry.putArray("notes")::add);
        }
        return list;
    }
}

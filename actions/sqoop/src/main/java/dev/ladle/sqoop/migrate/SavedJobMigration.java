package dev.ladle.sqoop.migrate;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.IncrementalCursorStore;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.migrate.SavedJobMigrationResult.Outcome;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.saved.SavedJobFlagOverrides;
import dev.ladle.sqoop.saved.SavedJobGroups;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Copies Sqoop's saved jobs. It can be repeated: a job that was already copied keeps its definition, and its cursor
 * never moves back.
 */
public final class SavedJobMigration {
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d{1,4})?");
    private static final Pattern TIME =
            Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d?):(\\d\\d?(?:\\.\\d+)?))?");

    private static final int MOST_SETTINGS_NAMED = 8;

    private final Workplace workplace;

    private final SavedJobManager saved;

    public SavedJobMigration(Workplace workplace) {
        this.workplace = workplace;

        this.saved = new SavedJobManager(workplace);
    }

    /**
     * Migrates every job that it can, and reports on each.
     *
     * @param location the JDBC URL of a database server, or an HSQLDB metastore's directory or file. It is only read
     * @param metaConnect the URL under which commands reach these jobs. By default that is the server's, and for files
     *     that of a plain {@code sqoop job}
     */
    public List<SavedJobMigrationResult> run(String location, Optional<String> metaConnect, SqoopMetastoreLogin login) {
        return UserErrors.explained(() -> {
            Optional<String> server = Optional.of(location).filter(url -> url.matches("(?is)jdbc:(?!hsqldb:).*"));
            String group = SavedJobGroups.chosen(metaConnect.or(() -> server), workplace);
            List<SqoopStoredJob> jobs = server.isPresent()
                    ? onServer(location, login)
                    : SqoopMetastoreFiles.at(location, workplace.workingDirectory())
                            .jobs(login, workplace);
            return jobs.stream()
                    .map(job -> migrate(new SavedJobName(group, job.name()), job))
                    .toList();
        });
    }

    private List<SqoopStoredJob> onServer(String url, SqoopMetastoreLogin login) {
        ConnectionOptions options =
                ConnectionOptions.of(url, login.user(workplace), login.password(workplace), Optional.empty(), Map.of());
        options.secrets().forEach(workplace::conceal);
        try (Database database = Database.connect(options, TransferContext.of(workplace))) {
            return new SqoopMetastoreTables(database, options.address(), workplace.settings()).jobs();
        }
    }

    private SavedJobMigrationResult migrate(SavedJobName name, SqoopStoredJob job) {
        try {
            SqoopCommand command = job.command(ConnectorRegistry.of(workplace.classLoader()));
            ArgumentSecrets.in(Argument.numbered(command.words())).forEach(workplace::conceal);
            boolean record = SavedJobManager.recordsPasswords(workplace.settings());
            boolean created = saved.create(name, command, record);
            SqoopCommand here = saved.get(name);
            if (!readsSameRows(here, command)) {
                return skipped(
                        name,
                        "Another job of this name is in " + SavedJobGroups.describe(name.group())
                                + ". Delete it, or migrate into another group with --meta-connect");
            }
            boolean advanced =
                    advance(name, here, ImportFlags.lastValue(command).filter(value -> here.has(Flag.INCREMENTAL)));
            Outcome outcome = created ? Outcome.CREATED : advanced ? Outcome.ADVANCED : Outcome.UNCHANGED;
            return new SavedJobMigrationResult(
                    name.name(), outcome, saved.lastValue(name, here), notes(name, here, job));
        } catch (LadleException | MetastoreException e) {
            return skipped(name, String.valueOf(e.getMessage()));
        }
    }

    private static boolean readsSameRows(SqoopCommand here, SqoopCommand theirs) {
        return here.runs(theirs.tool())
                && address(here).equals(address(theirs))
                && SavedJobFlagOverrides.selectingOtherRows(here, theirs).isEmpty();
    }

    private static Optional<String> address(SqoopCommand command) {
        return command.text(Flag.CONNECT).map(url -> ConnectionOptions.of(url).address());
    }

    /** Moves the cursor up to Sqoop's last value. One transaction keeps this from undoing a run that ends meanwhile. */
    private boolean advance(SavedJobName name, SqoopCommand here, Optional<String> theirs) {
        IncrementalCursorStore cursors = workplace.jobs().cursors();
        return workplace.jobs().atomically(() -> {
            Optional<String> ours = saved.lastValue(name, here);
            boolean listed = cursors.find(name.key()).isPresent();
            Optional<String> raised = theirs.filter(value -> ours.isEmpty()
                    || isAfter(value, ours.get())
                    || (!listed && ours.get().equals(value)));
            raised.ifPresent(value -> cursors.set(name.key(), value));
            return raised.isPresent() && !raised.equals(ours);
        });
    }

    private static List<String> notes(SavedJobName name, SqoopCommand command, SqoopStoredJob job) {
        List<String> notes = new ArrayList<>();
        UnsupportedFeatures.in(command).forEach(refusal -> notes.add("It will not run: " + refusal.getMessage()));
        if (command.has(Flag.P)) {
            notes.add("Its password is not recorded. For unattended runs: ladle secrets set " + name.key());
        }
        job.optionsLeftBehind().forEach(flag -> notes.add("Ladle lacks its option " + flag + ", which is left behind"));
        List<String> left = job.settingsLeftBehind();
        if (!left.isEmpty()) {
            notes.add("Settings left behind: "
                    + String.join(", ", left.subList(0, Math.min(left.size(), MOST_SETTINGS_NAMED)))
                    + (left.size() > MOST_SETTINGS_NAMED
                            ? " and " + (left.size() - MOST_SETTINGS_NAMED) + " more"
                            : ""));
        }
        return notes;
    }

    private static SavedJobMigrationResult skipped(SavedJobName name, String reason) {
        return new SavedJobMigrationResult(name.name(), Outcome.SKIPPED, Optional.empty(), List.of(reason));
    }

    /** Compares last values as numbers or as times, since the check column's type is unknown. False if they are neither. */
    static boolean isAfter(String candidate, String current) {
        if (NUMBER.matcher(candidate).matches() && NUMBER.matcher(current).matches()) {
            return new BigDecimal(candidate).compareTo(new BigDecimal(current)) > 0;
        }
        Matcher first = TIME.matcher(candidate);
        Matcher second = TIME.matcher(current);
        return first.matches() && second.matches() && Arrays.compare(fields(first), fields(second)) > 0;
    }

    private static BigDecimal[] fields(Matcher time) {
        return IntStream.rangeClosed(1, time.groupCount())
                .mapToObj(group -> new BigDecimal(Objects.requireNonNullElse(time.group(group), "0")))
                .toArray(BigDecimal[]::new);
    }
}

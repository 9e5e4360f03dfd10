package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.FlagToken;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.connections.ConnectionProfile;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.JdbcDriverProperties;
import dev.ladle.sqoop.options.PasswordResolver;
import dev.ladle.sqoop.saved.SavedJobFlagOverrides;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.sqoop.tables.TablesFile;
import dev.ladle.transfer.database.ConnectionOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code job --update}. Every job's change is checked before the first is stored. */
final class SavedJobUpdateTool {
    private static final List<Flag> PASSWORD_SOURCES = List.of(Flag.PASSWORD_FILE, Flag.PASSWORD_ALIAS);

    private final ToolInvocation call;
    private final SqoopCommand command;
    private final SavedJobManager saved;
    private Optional<String> typedPassword = Optional.empty();

    SavedJobUpdateTool(ToolInvocation call) {
        this.call = call;
        this.command = call.command();
        this.saved = new SavedJobManager(call.workplace());
    }

    private record Change(
            SavedJobName name,
            SqoopCommand before,
            SqoopCommand after,
            ConnectorRegistry connectors,
            boolean recordsPassword) {}

    void run() {
        if (command.trailing().isEmpty() && !command.has(Flag.UNSET)) {
            throw new LadleException(
                    Flag.UPDATE + " needs the flags to change, as in: job --update NAME -- --target-dir DIR");
        }
        SavedJobName given = call.jobName(Flag.UPDATE);
        boolean glob = given.name().matches("(?s).*[*?].*")
                && call.workplace().jobs().find(given).isEmpty();
        List<Change> changes =
                glob ? changesOfAll(given) : change(given, false).stream().toList();
        for (Change change : changes) {
            boolean restarts = endSubscriptionIfLeft(change)
                    || outdatesCursor(change.before, change.after).isPresent();
            JobStore store = call.workplace().jobs();
            if (restarts) {
                store.requireIdle(change.name.key());
                store.tableCursors(change.name.key()).forEach(store.cursors()::reset);
                store.tables().delete(change.name.key());
            }
            store.atomically(() -> {
                saved.update(change.name, change.before, change.after, change.connectors, change.recordsPassword);
                if (restarts) {
                    store.cursors().reset(change.name.key());
                }
                return change;
            });
            report(change, restarts);
        }
    }

    /** A job that leaves its source's log, or its source, must not leave that source keeping the log. Returns whether it did. */
    private boolean endSubscriptionIfLeft(Change change) {
        LogSubscriptionManager subscription = new LogSubscriptionManager(call.workplace(), change.name.key());
        if (subscription.find().isEmpty()) {
            return false;
        }
        ToolInvocation before = call.running(change.before, call.tracking());
        ToolInvocation after = call.running(change.after, call.tracking());
        boolean sameSource = addressOf(before).equals(addressOf(after));
        if (ImportFlags.followsLog(change.after) && (sameSource || subscription.continuesAt(after))) {
            return false;
        }
        subscription.end(() -> subscription.unsubscribe(sameSource ? after : before), false);
        return true;
    }

    private static String addressOf(ToolInvocation job) {
        return ConnectionOptions.of(
                        job.loggingIn().command().required(Flag.CONNECT).strip())
                .address();
    }

    private List<Change> changesOfAll(SavedJobName glob) {
        String pattern = Pattern.quote(glob.name()).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        List<Change> changes = new ArrayList<>();
        for (String name : saved.names(glob.group())) {
            try {
                if (name.matches(pattern)) {
                    change(new SavedJobName(glob.group(), name), true).ifPresent(changes::add);
                }
            } catch (LadleException e) {
                throw new LadleException("No job was changed. Job " + name + ": " + e.getMessage(), e);
            }
        }
        if (changes.isEmpty()) {
            throw new LadleException(
                    "There is no job to change that matches " + glob.name() + " in " + saved.place(glob.group()));
        }
        return changes;
    }

    /** Empty for one of several jobs that is left as it is. */
    private Optional<Change> change(SavedJobName name, boolean oneOfSeveral) {
        ConnectorRegistry connectors = SavedJobExecTool.connectors(name, call);
        SqoopCommand before = saved.get(name, connectors);
        UnsupportedFeatures.requireConnectors(before, connectors);
        SqoopCommand flags = SavedJobTool.withFilesRead(
                SqoopCommandParser.parse(before.tool(), command.trailing(), connectors), call);
        Optional<String> otherLogin = flags.text(Flag.CONNECTION)
                .filter(any -> oneOfSeveral)
                .flatMap(connection -> differenceFrom(connection, before));
        if (otherLogin.isPresent()) {
            call.console().println("Left job " + name.name() + " as it is: " + otherLogin.get() + ".");
            return Optional.empty();
        }
        SqoopCommand kept = withoutUnset(before, connectors, oneOfSeveral);
        Workplace workplace = call.running(SavedJobFlagOverrides.apply(kept, flags, connectors), call.tracking())
                .workplace();
        boolean records = SavedJobManager.recordsPasswords(workplace.settings());
        SqoopCommand after = SavedJobFlagOverrides.apply(kept, withPassword(flags, workplace, records), connectors);
        SqoopFlagRules.check(after, connectors).forEach(call.workplace().monitor()::warn);
        SavedJobTool.requireRunnable(after, call.workplace());
        if (flags.has(Flag.TABLES_FILE)) {
            TablesFile.of(call.running(after, call.tracking()));
        }
        requireCursorStillFits(name, before, after, flags.has(Flag.LAST_VALUE));
        if (saved.note(name).isPresent() && !after.has(Flag.CONNECTION)) {
            throw new LadleException("A client of Sqoop 2 made this job, and needs its " + Flag.CONNECTION);
        }
        return Optional.of(new Change(name, before, after, connectors, records));
    }

    /**
     * How a job's login differs from a named connection. A glob may match jobs of several databases, and one that moved
     * to another database, user or driver parameter would read other rows or values. The connection's password may be
     * a newer one, but it must have one, since the job's is deleted.
     */
    private Optional<String> differenceFrom(String connection, SqoopCommand job) {
        NamedConnectionStore connections = new NamedConnectionStore(call.workplace());
        ConnectionProfile wanted = connections.get(connection).access();
        if (!job.has(Flag.CONNECT) && !job.has(Flag.CONNECTION)) {
            return Optional.of("it connects to no database");
        }
        ConnectionProfile own = job.text(Flag.CONNECTION)
                .map(name -> connections.get(name).access())
                .orElseGet(() -> ConnectionProfile.of(job, JdbcDriverProperties.of(job, call.localFiles())));
        boolean hasPassword = own.password().isPresent()
                || job.has(Flag.PASSWORD)
                || PASSWORD_SOURCES.stream().anyMatch(job::has);
        return own.differenceFrom(wanted)
                .map(part -> "its " + part + " is not that of the connection " + connection)
                .or(() -> Optional.of("it has a password, and the connection " + connection + " has none")
                        .filter(any -> hasPassword && wanted.password().isEmpty()));
    }

    private SqoopCommand withoutUnset(SqoopCommand job, ConnectorRegistry connectors, boolean oneOfSeveral) {
        Map<String, String> settings = new HashMap<>(job.generic().settings());
        SqoopCommand kept = job;
        for (String given : command.list(Flag.UNSET)) {
            String name = given.replaceFirst("^-+", "");
            Optional<Flag> flag =
                    FlagToken.of("--" + name, connectors).map(FlagToken::flag).filter(job::has);
            if (flag.isPresent()) {
                kept = kept.without(flag.get());
            } else if (settings.remove(name) == null && !oneOfSeveral) {
                throw new LadleException(Flag.UNSET + " names " + name + ", but the job has no such flag or setting");
            }
        }
        return kept.withGeneric(job.generic().withSettings(settings));
    }

    /** The new flags with what {@code -P} asks for, which is asked once for all jobs. */
    private SqoopCommand withPassword(SqoopCommand flags, Workplace workplace, boolean records) {
        PasswordResolver passwords = new PasswordResolver(workplace, call.console());
        if (PASSWORD_SOURCES.stream().anyMatch(flags::has) && !flags.has(Flag.P)) {
            // This finds a wrong file or alias now, and not on the next night.
            passwords.of(flags);
        }
        if (!records) {
            return SavedJobManager.withoutEmbeddedPasswords(flags);
        }
        if (!flags.has(Flag.P)) {
            return flags;
        }
        typedPassword = typedPassword.or(() -> passwords.of(flags));
        return flags.without(Flag.P).with(Flag.PASSWORD, typedPassword.orElseThrow());
    }

    /** The changed flag for which alone the job's cursor holds, if there is one. */
    private static Optional<Flag> outdatesCursor(SqoopCommand before, SqoopCommand after) {
        return Stream.of(Flag.INCREMENTAL, Flag.CHECK_COLUMN)
                .filter(flag -> before.has(flag)
                        && !after.chooses(flag, before.required(flag).strip()))
                .findFirst();
    }

    /** @param newStart whether the update gives a last value, from which a new cursor can start */
    private void requireCursorStillFits(SavedJobName name, SqoopCommand before, SqoopCommand after, boolean newStart) {
        Optional<Flag> outdating = outdatesCursor(before, after);
        // The other modes begin with a reload, and a plain import after them has no cursor.
        boolean needsStart = ImportFlags.usesCheckColumn(after.has(Flag.INCREMENTAL) ? after : before);
        if (outdating.isPresent() && needsStart && !newStart) {
            throw new LadleException("The cursor of job " + name.name() + " holds only for its " + outdating.get()
                    + ". To change that, add the " + Flag.LAST_VALUE
                    + " from which a new cursor is to start. An empty one stands for the beginning");
        }
        if (outdating.isEmpty()
                && !ImportFlags.lastValue(before).equals(ImportFlags.lastValue(after))
                && call.workplace().jobs().cursors().find(name.key()).isPresent()) {
            throw new LadleException("Job " + name.name() + " goes on from its cursor, so a new " + Flag.LAST_VALUE
                    + " would have no effect. 'ladle cursors set' moves the cursor");
        }
    }

    /** The flags and settings that differ, without their values. */
    private static String changedNames(Change change) {
        return Stream.concat(
                        differing(change.before.flags(), change.after.flags()),
                        differing(
                                change.before.generic().settings(),
                                change.after.generic().settings()))
                .collect(Collectors.joining(", "));
    }

    private static <K> Stream<String> differing(Map<K, String> before, Map<K, String> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)))
                .map(String::valueOf);
    }

    private void report(Change change, boolean restarts) {
        List<String> before = ArgumentSecrets.describe(change.before);
        List<String> after = ArgumentSecrets.describe(change.after);
        boolean same = change.before.flags().equals(change.after.flags())
                && change.before.generic().equals(change.after.generic())
                && change.before.trailing().equals(change.after.trailing());
        if (!same) {
            call.audit("update", change.name, changedNames(change));
        }
        call.console()
                .println(
                        same
                                ? "Job " + change.name.name() + " needs no change."
                                : "Updated job " + change.name.name() + ".");
        if (restarts) {
            call.console().println("Its cursor starts anew.");
        }
        before.stream()
                .filter(line -> !after.contains(line))
                .forEach(line -> call.console().println("-" + line));
        after.stream()
                .filter(line -> !before.contains(line))
                .forEach(line -> call.console().println("+" + line));
    }
}

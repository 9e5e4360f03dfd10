package dev.ladle.sqoop.options;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.database.oracle.OracleDialect;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The time zones of a command's files and of its sessions.
 *
 * <p>Sqoop's Oracle connector gave {@code oracle.sessionTimeZone}, or GMT, to its sessions and to the JVM that it was
 * started in. Tasks on a cluster kept their own JVM's zone, unless {@code --direct} was given. So the zone of Sqoop's files
 * depends on where it ran, which Ladle cannot know.
 */
public record CommandTimeZones(SqoopCommand command, Settings settings) {
    private static final String FILES = "ladle.files.zone";
    private static final String ORACLE_SESSION = "oracle.sessionTimeZone";
    private static final ZoneId GMT = ZoneId.of("GMT");
    private static final Pattern JVM_OPTION = Pattern.compile("-Duser\\.timezone=[\"']?([^\\s\"']+)");

    /** The zone of the times in files that record none. */
    public ZoneId files() {
        return stated(FILES).orElseGet(ZoneId::systemDefault);
    }

    /** The zone of database sessions. Absent if that is left to the driver, which takes the JVM's. */
    public Optional<ZoneId> session() {
        if (!usesOracleConnector()) {
            return Optional.empty();
        }
        // Sqoop's export tasks set no zone, so their sessions were in the zone in which they read the files.
        return command.runs(Tool.EXPORT) && !command.has(Flag.DIRECT)
                ? stated(FILES).or(() -> stated(ORACLE_SESSION))
                : Optional.of(oracleSession());
    }

    /** Advice on what to set, if Sqoop could have used another zone for this command's files than {@link #files}. */
    public Optional<String> ambiguity() {
        if (!usesOracleConnector() || stated(FILES).isPresent()) {
            return Optional.empty();
        }
        ZoneId session = oracleSession();
        ZoneId jvm = files();
        ZoneId tasks = tasksZone().orElse(jvm);
        if (agree(session, jvm) && agree(tasks, jvm)) {
            return Optional.empty();
        }
        return Optional.of(
                "Set " + FILES + ": to " + tasks + " if Sqoop ran this job on a cluster in that zone, or to " + session
                        + " if it ran it locally or with " + Flag.DIRECT
                        + ". A new job can take either. To keep sessions, last values"
                        + " and files all in this JVM's zone, as Ladle 0.1.0 did, set both that and " + ORACLE_SESSION
                        + " to " + jvm);
    }

    static boolean agree(ZoneId one, ZoneId other) {
        return one.getRules().equals(other.getRules());
    }

    private ZoneId oracleSession() {
        return stated(ORACLE_SESSION).orElse(GMT);
    }

    /** With a driver's name and no manager's, Sqoop used its generic connector, which sets no zone. */
    private boolean usesOracleConnector() {
        return command.text(Flag.CONNECT)
                        .map(String::strip)
                        .filter(new OracleDialect()::serves)
                        .isPresent()
                && command.text(Flag.CONNECTION_MANAGER)
                        .map(manager -> manager.contains(".Ora"))
                        .orElse(!command.has(Flag.DRIVER));
    }

    private Optional<ZoneId> tasksZone() {
        return Stream.of("mapreduce.map.java.opts", "mapred.map.child.java.opts", "mapred.child.java.opts")
                .flatMap(name -> settings.text(name).stream())
                .flatMap(options -> JVM_OPTION.matcher(options).results())
                .map(option -> TimeZone.getTimeZone(option.group(1)).toZoneId())
                .findFirst();
    }

    private Optional<ZoneId> stated(String setting) {
        return settings.text(setting).map(String::strip).map(name -> {
            try {
                return ZoneId.of(name, ZoneId.SHORT_IDS);
            } catch (DateTimeException e) {
                throw new LadleException(
                        setting + " must be a time zone such as GMT, Europe/Berlin or +08:00, not '" + name + "'", e);
            }
        });
    }
}

package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.SqoopDifferenceDetector;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What Sqoop did with MySQL's dates and times. It saw them as the session shows them, a {@code TIMESTAMP} too, and made
 * NULL of zero dates. If the URL named a zone, Connector/J 8 moved each time from that zone to the JVM's.
 */
final class MySqlSqoopDifferences implements SqoopDifferenceDetector {

    /** Sqoop put the last value into its SQL as text, which the server read on the session's clock. */
    @Override
    public ZoneId lastValueZone(Database database, ZoneId filesZone) throws SQLException {
        if (!sqoopTakes(database.options())) {
            return filesZone;
        }
        return SessionZone.of(database, filesZone)
                .orElseThrow(
                        () -> new SQLException(
                                "the session's time zone is none that Java knows, so a last value"
                                        + " would be ambiguous. Add sessionVariables=time_zone='+00:00' to the URL, and give last values in UTC"));
    }

    @Override
    public Optional<String> difference(Database database, Transfer transfer) throws SQLException {
        if (!sqoopTakes(database.options())) {
            return Optional.empty();
        }
        MySqlDriverOptions options = new MySqlDriverOptions(database.options());
        Optional<String> moved =
                options.preservesInstants().orElse(true) ? movedTimes(database, options, transfer) : Optional.empty();
        return moved.isPresent() ? moved : zeroDates(database, options, transfer);
    }

    /** Sqoop knew no {@code jdbc:mariadb:} URL, unless it was told the driver. */
    private static boolean sqoopTakes(ConnectionOptions options) {
        return MySqlDriverOptions.forConnectorJ(options) || options.driver().isPresent();
    }

    private static Optional<String> movedTimes(Database database, MySqlDriverOptions options, Transfer transfer)
            throws SQLException {
        Optional<Column> wallClock = first(transfer, Kind.TIMESTAMP);
        Optional<Column> instant = first(transfer, Kind.INSTANT);
        Optional<String> named = options.connectionTimeZone()
                .filter(zone ->
                        MySqlDriverOptions.forConnectorJ(database.options()) && !zone.equalsIgnoreCase("LOCAL"));
        boolean undecided =
                transfer.foreignFiles() && options.preservesInstants().isEmpty() && instant.isPresent();
        if (!undecided && (named.isEmpty() || (wallClock.isEmpty() && instant.isEmpty()))) {
            return Optional.empty();
        }
        ZoneId files = transfer.filesZone();
        Optional<ZoneId> session = SessionZone.of(database, files);
        Optional<ZoneId> assumed = named.isEmpty()
                ? Optional.of(files)
                : named.get().equalsIgnoreCase("SERVER") ? session : Optional.of(zone(named.get()));
        Optional<Column> misread = instant.filter(column -> !same(assumed, session));
        if (!same(assumed, Optional.of(files))) {
            return wallClock
                    .or(() -> misread)
                    .map(column -> "The URL names the time zone " + named.orElseThrow()
                            + ", and Ladle runs in " + files
                            + ". Under Sqoop, Connector/J 8 moved the times in " + column.name()
                            + " from one to the other, and Connector/J 5.1 did not. To take them as the server shows them, add"
                            + " preserveInstants=false to the URL. To go on with moved times, also convert them in a "
                            + TransferOption.QUERY + " or a view, with CONVERT_TZ.");
        }
        return misread.filter(column -> undecided)
                .map(column -> "The files do not record the time zone of "
                        + column.name() + ". Sqoop used the session's zone"
                        + session.map(zone -> ", " + zone).orElse("") + ", and Ladle runs in " + files
                        + ". Add preserveInstants=false to the URL to go on as Sqoop did, or preserveInstants=true for times in "
                        + files + ".");
    }

    /** A table without zero dates has the same values either way, so only one that has some is refused. */
    private static Optional<String> zeroDates(Database database, MySqlDriverOptions options, Transfer transfer)
            throws SQLException {
        List<Column> dated =
                transfer.columns().stream().filter(MySqlTypes::hasDate).toList();
        if (dated.isEmpty() || options.zeroDatesAreNull()) {
            return Optional.empty();
        }
        if (options.zeroDatesAreRounded()) {
            return Optional.of("Ladle does not support zeroDateTimeBehavior=round, which made 0001-01-01 of zero dates."
                    + " Take it out of the URL to keep them as they are, or give convertToNull.");
        }
        // Only Sqoop's own support for MySQL asked for NULL, and only for a table and if the URL did not decide.
        boolean sqoopWroteNull = transfer.tableRows().isPresent()
                && database.options().driver().isEmpty()
                && !options.namesZeroDateBehaviour();
        if (!transfer.foreignFiles() || !sqoopWroteNull) {
            return Optional.empty();
        }
        StringJoiner firstZero = new StringJoiner(" ", "CASE ", " END");
        for (int at = 0; at < dated.size(); at++) {
            firstZero.add("WHEN " + database.quote(dated.get(at).name()) + " + 0 = 0 THEN " + at);
        }
        Sql query = transfer.tableRows()
                .get()
                .within("SELECT " + firstZero + " FROM (", ") ladle_rows WHERE " + firstZero + " IS NOT NULL LIMIT 1");
        return database.strings(query.text()).stream()
                .findFirst()
                .map(at ->
                        "The column " + dated.get(Integer.parseInt(at)).name() + " holds zero dates, which Ladle keeps."
                                + " It did not write the files that are there, and Sqoop wrote such dates as NULL. Add"
                                + " zeroDateTimeBehavior=convertToNull to the URL to go on so. To keep them, as Sqoop did with "
                                + TransferOption.DIRECT + ","
                                + " give zeroDateTimeBehavior=exception.");
    }

    private static Optional<Column> first(Transfer transfer, Kind kind) {
        return transfer.columns().stream()
                .filter(column -> column.kind() == kind)
                .findFirst();
    }

    private static boolean same(Optional<ZoneId> one, Optional<ZoneId> other) {
        return one.isPresent() && other.isPresent() && SessionZone.same(one.get(), other.get());
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new TransferException("The time zone '" + name + "' in the URL is none that Java knows.", e);
        }
    }

    /**
     * The time zone of a session. The server often knows it only as {@code SYSTEM} or by an abbreviation that several zones
     * share, so it is recognised by its offsets. Two zones count as the same if their clocks have agreed for three years.
     */
    private static final class SessionZone {
        private static final Duration BETWEEN_SAMPLES = Duration.ofDays(30);
        private static final int SAMPLES = 37;

        private SessionZone() {}

        /** The preferred zone if the session is in it, and else any other that it is in. */
        static Optional<ZoneId> of(Database database, ZoneId preferred) throws SQLException {
            List<Instant> samples = samples();
            List<ZoneOffset> shown = offsets(database, samples);
            for (ZoneId zone : List.of(preferred, shown.get(0))) {
                if (offsets(zone, samples).equals(shown) && changesAlike(database, zone)) {
                    return Optional.of(zone);
                }
            }
            for (String name : ZoneId.getAvailableZoneIds().stream().sorted().toList()) {
                ZoneId zone = ZoneId.of(name);
                if (offsets(zone, samples).equals(shown) && changesAlike(database, zone)) {
                    return Optional.of(zone);
                }
            }
            return Optional.empty();
        }

        static boolean same(ZoneId one, ZoneId other) {
            List<Instant> times = Stream.of(samples(), changes(one), changes(other))
                    .flatMap(List::stream)
                    .toList();
            return offsets(one, times).equals(offsets(other, times));
        }

        private static boolean changesAlike(Database database, ZoneId zone) throws SQLException {
            List<Instant> changes = changes(zone);
            return changes.isEmpty() || offsets(zone, changes).equals(offsets(database, changes));
        }

        /** From the present backwards. */
        private static List<Instant> samples() {
            return Stream.iterate(Instant.now(), time -> time.minus(BETWEEN_SAMPLES))
                    .limit(SAMPLES)
                    .toList();
        }

        /** The seconds on both sides of each change of the zone's clocks, within the time that the samples span. */
        private static List<Instant> changes(ZoneId zone) {
            Instant now = Instant.now();
            Instant earliest = now.minus(BETWEEN_SAMPLES.multipliedBy(SAMPLES));
            List<Instant> times = new ArrayList<>();
            for (ZoneOffsetTransition change = zone.getRules().previousTransition(now);
                    change != null && change.getInstant().isAfter(earliest);
                    change = zone.getRules().previousTransition(change.getInstant())) {
                times.addAll(List.of(change.getInstant().minusSeconds(1), change.getInstant()));
            }
            return times;
        }

        private static List<ZoneOffset> offsets(ZoneId zone, List<Instant> times) {
            return times.stream().map(zone.getRules()::getOffset).toList();
        }

        private static List<ZoneOffset> offsets(Database database, List<Instant> times) throws SQLException {
            String query = times.stream()
                    .map(Instant::getEpochSecond)
                    .map(second -> "TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(" + second + ")) - " + second)
                    .collect(Collectors.joining(", ", "SELECT CONCAT_WS(' ', ", ")"));
            return Stream.of(database.strings(query).get(0).split(" ", -1))
                    .map(seconds -> ZoneOffset.ofTotalSeconds(Integer.parseInt(seconds)))
                    .toList();
        }
    }
}

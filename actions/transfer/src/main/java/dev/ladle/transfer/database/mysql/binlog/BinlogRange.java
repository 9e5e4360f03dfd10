package dev.ladle.transfer.database.mysql.binlog;

import dev.ladle.transfer.changelog.ChangeLog;
import dev.ladle.transfer.changelog.ChangeSink;
import dev.ladle.transfer.changelog.LogRange;
import dev.ladle.transfer.changelog.LoggedTable;
import dev.ladle.transfer.database.Database;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The log up to just after a snapshot. See {@link SnapshotLocator} for how the two are tied. */
final class BinlogRange implements LogRange {

    /** The command that starts a dump has 32 bits for the position. */
    private static final long LAST_START = 0xFFFF_FFFFL;

    private final BinlogServer server;
    private final Database database;
    private final SourceTables tables;
    private final BinlogOffset snapshot;
    private final BinlogOffset end;

    /** The log's end once the tables were described. A statement up to here may have changed what the catalog showed. */
    private final BinlogOffset described;

    private final List<BinlogOffset> files;
    private final BinlogFileHeads heads;
    private final String snapshotPosition;
    private final String endPosition;

    BinlogRange(BinlogServer server, List<String> names, ChangeLog.SnapshotOpener opener) throws SQLException {
        this.server = server;
        database = server.database();
        SnapshotLocator locator = new SnapshotLocator(server);
        server.checkServes(opener.open(Optional.of(locator)));
        snapshot = locator.earliest();
        end = locator.latest();
        tables = new SourceTables(server, names);
        described = server.status().end();
        files = server.files();
        heads = new BinlogFileHeads(server, end);
        snapshotPosition = position(snapshot);
        endPosition = position(end);
    }

    @Override
    public String snapshotPosition() {
        return snapshotPosition;
    }

    @Override
    public String end() {
        return endPosition;
    }

    private String position(BinlogOffset offset) throws SQLException {
        return new BinlogPosition(
                        offset,
                        server.identity(),
                        heads.digestBefore(offset),
                        server.unloggedReplication(),
                        tables.newestCreation())
                .toString();
    }

    @Override
    public String display(String position) {
        return BinlogPosition.parse(position)
                .map(parsed -> parsed.offset().toString())
                .orElse(position);
    }

    @Override
    public Optional<LoggedTable> table(int table) {
        return tables.logged(table);
    }

    @Override
    public Optional<String> gapAfter(String text) {
        Optional<BinlogPosition> position = BinlogPosition.parse(text);
        if (position.isEmpty() || !position.get().server().equals(server.identity())) {
            return Optional.of("another server answers at this address now");
        }
        if (!position.get().replicated().equals(server.unloggedReplication())) {
            return Optional.of("the server has replicated changes without logging them");
        }
        return database.explained("Cannot read the binary log", () -> gapAfter(position.get()));
    }

    private Optional<String> gapAfter(BinlogPosition position) throws SQLException {
        BinlogOffset offset = position.offset();
        if (offset.fileNumber() < files.get(0).fileNumber()) {
            return Optional.of("the binary log " + offset.file() + " has been purged");
        }
        for (BinlogOffset file : files) {
            if (file.fileNumber() >= offset.fileNumber() && file.position() == 0) {
                return Optional.of("the binary log " + file.file() + " has been deleted");
            }
        }
        Optional<String> restart = server.restartRisk();
        if (restart.isPresent() && hasRestartedAfter(offset)) {
            return Optional.of("the server has been restarted, and " + restart.get());
        }
        boolean reaches = !offset.isAfter(end)
                && files.stream().anyMatch(file -> file.file().equals(offset.file()) && !offset.isAfter(file));
        if (!reaches || !heads.digestBefore(offset).equals(position.fileDigest())) {
            return Optional.of("the binary log is no longer the one that held " + offset
                    + ", as after a reset, a restore or a failover");
        }
        // A mirror that went on from this snapshot would go back in the log.
        if (offset.isAfter(snapshot)) {
            // A commit may wait for a semisynchronous replica, or a replica may take over 30 seconds to apply it.
            throw new SQLException("the server is still committing a transaction that may lie before " + offset
                    + ". Run the job again when that has ended");
        }
        return offset.position() > LAST_START
                ? Optional.of("the server cannot send its binary log from beyond 4 GiB of a file")
                : Optional.empty();
    }

    private boolean hasRestartedAfter(BinlogOffset offset) throws SQLException {
        for (BinlogOffset file : files) {
            if (file.fileNumber() > offset.fileNumber()
                    && file.fileNumber() <= end.fileNumber()
                    && heads.isMadeAtStartup(file.file())) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void read(Map<Integer, String> after, ChangeSink sink) throws IOException {
        if (after.isEmpty()) {
            return;
        }
        Map<Integer, BinlogPosition> positions = new HashMap<>();
        after.forEach(
                (table, text) -> positions.put(table, BinlogPosition.parse(text).orElseThrow()));
        BinlogOffset oldest = Collections.min(
                positions.values().stream().map(BinlogPosition::offset).toList());
        // An XA transaction that commits in this range may have been prepared before it, and its rows are logged there.
        List<BinlogOffset> starts = new ArrayList<>(List.of(oldest));
        files.stream()
                .filter(file -> file.fileNumber() <= oldest.fileNumber() && file.position() > 0)
                .sorted(Comparator.reverseOrder())
                .limit(2)
                .forEach(file -> starts.add(BinlogOffset.startOf(file.file())));
        for (BinlogOffset start : starts) {
            WatchedTables watched = new WatchedTables(server, tables, positions);
            try (EventSpool spool = new EventSpool()) {
                if (scan(
                        start,
                        new TransactionScanner(watched, oldest, end, spool),
                        start.equals(starts.get(starts.size() - 1)))) {
                    new ChangeReplayer(database, watched, snapshot, sink).replay(spool, end);
                    return;
                }
            }
        }
    }

    private boolean scan(BinlogOffset start, TransactionScanner scanner, boolean lastAttempt) {
        try (scanner;
                BinlogStream stream = new BinlogStream(server, start, described)) {
            return scanner.scan(stream, lastAttempt);
        } catch (IOException e) {
            throw database.failure("Cannot read the binary log after " + start, BinlogDump.asSqlException(e));
        } catch (SQLException e) {
            throw database.failure("Cannot read the binary log after " + start, e);
        }
    }
}

package dev.ladle.transfer.mirror;

import dev.ladle.transfer.changelog.ChangeLog;
import dev.ladle.transfer.changelog.LogRange;
import dev.ladle.transfer.changelog.LoggedTable;
import dev.ladle.transfer.mirror.spool.ChangeSpool;
import dev.ladle.transfer.source.DatabaseSnapshot;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A snapshot, and the log up to it.
 *
 * <p>A MySQL server that never pauses can place a snapshot only between two positions. The changes between those are
 * laid over the snapshot or, where they are not whole rows, left to the next run.
 *
 * @param oneReader whether it was limited to one reader, so that it shows a single moment
 * @param taken a moment before the snapshot
 * @param tables what the log offers for each table that exists, by the table's index
 */
record AlignedSnapshot(
        DatabaseSnapshot snapshot, boolean oneReader, Instant taken, LogRange range, Map<Integer, LoggedTable> tables)
        implements AutoCloseable {
    static AlignedSnapshot take(
            ChangeLog log,
            MirrorSpec spec,
            Set<Integer> wanted,
            boolean oneReader,
            TransferContext context,
            Instant now) {
        ReadThrottle limits = new ReadThrottle(oneReader ? 1 : spec.connections(), spec.connections());
        List<DatabaseSnapshot> opened = new ArrayList<>();
        try {
            LogRange range = log.upToSnapshot(spec.tableNames(), alignment -> {
                opened.add(DatabaseSnapshot.open(spec.connection(), limits, alignment, context));
                return opened.get(0).session();
            });
            Map<Integer, LoggedTable> tables = new TreeMap<>();
            wanted.forEach(index -> range.table(index)
                    .ifPresent(
                            logged -> tables.put(index, spec.tables().get(index).usable(logged))));
            return new AlignedSnapshot(opened.get(0), oneReader, now, range, tables);
        } catch (RuntimeException | Error e) {
            opened.forEach(DatabaseSnapshot::close);
            throw e;
        }
    }

    /** Whether the log holds nothing that the snapshot may or may not show. */
    boolean isExact() {
        return range.snapshotPosition().equals(range.end());
    }

    /** Reads the changes after a position for each of some tables. The caller closes the result. */
    ChangeSpool spool(Map<Integer, String> after) throws IOException {
        Map<Integer, List<String>> keys = new HashMap<>();
        tables.forEach((index, table) -> keys.put(index, table.key()));
        Map<Integer, String> wanted = new HashMap<>(after);
        wanted.values().removeIf(range.end()::equals);
        ChangeSpool spool = new ChangeSpool(keys);
        try {
            if (!wanted.isEmpty()) {
                range.read(wanted, spool);
            }
            spool.finish();
            return spool;
        } catch (IOException | RuntimeException | Error e) {
            spool.close();
            throw e;
        }
    }

    @Override
    public void close() {
        snapshot.close();
    }
}

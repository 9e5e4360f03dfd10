package dev.ladle.transfer.mirror.scan;

import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.SourceTable;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.source.DatabaseSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The updates of tables that commit together. They are read {@link #only one at a time}, over the same few connections. */
public final class SeveralTablesScan implements Scan {
    private final List<TableUpdate> updates;
    private final DatabaseSnapshot snapshot;
    private final Checkpoint next;
    private final List<SourceTable> tables = new ArrayList<>();

    public SeveralTablesScan(List<TableUpdate> updates, DatabaseSnapshot snapshot, Checkpoint next) {
        this.updates = updates;
        this.snapshot = snapshot;
        this.next = next;
        for (int table = 0; table < updates.size(); table++) {
            try (TableUpdateScan scan = only(table)) {
                tables.addAll(scan.tables());
            }
        }
    }

    @Override
    public List<SourceTable> tables() {
        return Collections.unmodifiableList(tables);
    }

    @Override
    public TableUpdateScan only(int table) {
        return new TableUpdateScan(updates.get(table), snapshot, next);
    }

    @Override
    public boolean hasChanges() {
        return updates.stream().anyMatch(TableUpdate::mergesRows);
    }

    @Override
    public List<Split> splits() {
        throw new UnsupportedOperationException("These tables are read one at a time");
    }

    @Override
    public Optional<Checkpoint> finish(long rows, List<String> reports) {
        return Optional.of(next);
    }

    @Override
    public void close() {}
}

package dev.ladle.transfer.database.postgresql.log;

import dev.ladle.transfer.changelog.ChangeSink;
import dev.ladle.transfer.changelog.LogRange;
import dev.ladle.transfer.changelog.LoggedTable;
import dev.ladle.transfer.changelog.LoggedTable.Coverage;
import dev.ladle.transfer.database.Database;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The log up to exactly one snapshot, with the tables as that snapshot shows them. */
final class PostgresLogRange implements LogRange {
    static final String KEYLESS = "it has no primary key that is checked row by row";

    private final Database database;
    private final SlotReader reader;
    private final LogPosition end;
    private final Map<Integer, LoggedTable> tables = new HashMap<>();

    /** Of the tables whose changes are logged. */
    private final Map<Integer, TableVersion> versions = new HashMap<>();

    PostgresLogRange(Database database, SlotReader reader, LogPosition end) {
        this.database = database;
        this.reader = reader;
        this.end = end;
    }

    /**
     * Reads the tables' definitions in the snapshot.
     *
     * @param awaited see {@link Publication#awaitEarlierWriters}
     */
    void describe(Database snapshot, String subscriber, List<String> names, Set<Long> awaited) throws SQLException {
        TableCatalog catalog = new TableCatalog(snapshot);
        Publication publication = new Publication(snapshot, subscriber);
        Map<Integer, Long> oids = catalog.find(names);
        Map<Long, CatalogTable> found = catalog.describe(Set.copyOf(oids.values()));
        Map<Long, List<String>> typeParts = catalog.typeParts(found.keySet());
        Map<Long, Publication.Entry> entries =
                publication.state().filter(Publication.State::usable).isPresent() ? publication.entries() : Map.of();
        Set<Long> empty = new TableCatalog(database).emptyAttachedPartitions(found.values(), subscriber);
        oids.forEach((index, oid) -> {
            CatalogTable table = Objects.requireNonNull(found.get(oid));
            Publication.Entry entry = entries.get(oid);
            if (table.obstacle().isPresent()) {
                addUnlogged(index, table.obstacle().get());
            } else if (entry == null || !awaited.contains(entry.id())) {
                addUnlogged(index, "it is not yet in the publication " + subscriber);
            } else if (entry.filtered()) {
                addUnlogged(index, "the publication " + subscriber + " has only some of its rows or columns");
            } else {
                addLogged(
                        index,
                        new TableVersion(table, entry.membership(), typeParts.getOrDefault(oid, List.of()), empty));
            }
        });
    }

    private void addUnlogged(int index, String reason) {
        tables.put(index, new LoggedTable(Coverage.NONE, List.of(), "", reason));
    }

    private void addLogged(int index, TableVersion version) {
        List<String> key = version.table().key();
        versions.put(index, version);
        tables.put(
                index,
                key.isEmpty()
                        ? new LoggedTable(Coverage.ACTIVITY, key, version.text(), KEYLESS)
                        : new LoggedTable(Coverage.ROWS, key, version.text(), ""));
    }

    @Override
    public String snapshotPosition() {
        return end();
    }

    @Override
    public String end() {
        return end.text();
    }

    @Override
    public String display(String position) {
        return LogPosition.lsnText(LogPosition.parse(position).mark().lsn());
    }

    @Override
    public Optional<LoggedTable> table(int table) {
        return Optional.ofNullable(tables.get(table));
    }

    @Override
    public Optional<String> changeSince(int table, String earlierVersion) {
        TableVersion version = versions.get(table);
        return version == null
                ? Optional.of(table(table).map(LoggedTable::reason).orElse("it no longer exists"))
                : version.changeSince(earlierVersion);
    }

    @Override
    public Optional<String> gapAfter(String position) {
        return database.explained("Cannot check the log", () -> reader.gap(LogPosition.parse(position), end));
    }

    @Override
    public void read(Map<Integer, String> after, ChangeSink sink) throws IOException {
        ChangeReader changes = new ChangeReader(database, end, sink);
        Map<String, LogPosition> positions = new HashMap<>();
        after.forEach((index, text) -> {
            TableVersion version = versions.get(index);
            if (version != null) {
                changes.follow(
                        index,
                        version,
                        positions.computeIfAbsent(text, LogPosition::parse).snapshot());
            }
        });
        if (positions.isEmpty()) {
            return;
        }
        try {
            reader.read(positions.values(), end, changes);
        } catch (SQLException e) {
            throw database.failure("Cannot read the log", e);
        }
    }
}

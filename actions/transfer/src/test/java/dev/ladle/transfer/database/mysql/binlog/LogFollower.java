package dev.ladle.transfer.database.mysql.binlog;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.changelog.ChangeLog;
import dev.ladle.transfer.changelog.ChangeLogProvider;
import dev.ladle.transfer.changelog.ChangeSink;
import dev.ladle.transfer.changelog.LogRange;
import dev.ladle.transfer.changelog.LoggedTable;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.SteeredSite;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.source.DatabaseSnapshot;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Follows the log of a new database as an account that may only read, and records what a sink is given. */
final class LogFollower implements AutoCloseable {
    final TestDatabase database;
    final SteeredSite site = new SteeredSite(Path.of("."), LogFollower.class.getClassLoader());
    final String account;
    ConnectionOptions options;
    LogRange range;
    String cursor;
    private List<String> tables = List.of();
    private Database session;

    LogFollower(TestDatabase.Kind kind) {
        this(TestDatabase.create(kind));
    }

    LogFollower(TestDatabase empty) {
        database = empty.asAdministrator();
        account = database.name() + "_reader";
        execute(
                "CREATE USER " + account + " IDENTIFIED BY 'secret'",
                "GRANT SELECT ON " + database.name() + ".* TO " + account,
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account);
        connectTo(database.url(), Map.of());
    }

    void connectTo(String url, Map<String, String> properties) {
        options = ConnectionOptions.of(url, Optional.of(account), Optional.of("secret"), Optional.empty(), properties);
    }

    boolean isMariaDb() {
        return database.kind() == TestDatabase.Kind.MARIADB;
    }

    void execute(String... statements) {
        database.execute(statements);
    }

    /** Starts to follow these tables from now on. */
    void follow(String... names) {
        tables = List.of(names);
        cursor = nextRange(() -> {}).end();
    }

    /** Runs the statements on one connection, and returns what the log then reports. */
    List<String> after(String... statements) {
        execute(statements);
        nextRange(() -> {});
        return read(new Recording()).lines;
    }

    LogRange nextRange(Runnable duringSnapshot) {
        return rangeAround(unused -> {
            duringSnapshot.run();
            return session;
        });
    }

    /** Takes a snapshot of several sessions as a mirror does, and lets a test use it before the tables are described. */
    LogRange nextAlignedRange(Consumer<Database> afterSnapshot) {
        List<DatabaseSnapshot> opened = new ArrayList<>();
        try {
            return rangeAround(alignment -> {
                opened.add(DatabaseSnapshot.open(
                        options,
                        ReadThrottle.ofSessions(3),
                        alignment,
                        TransferContext.of(
                                new LocalFileStorage(),
                                getClass().getClassLoader(),
                                Path.of("."),
                                Monitor.ofLines(line -> {}),
                                new Cancellation())));
                afterSnapshot.accept(opened.get(0).session());
                return opened.get(0).session();
            });
        } finally {
            opened.forEach(DatabaseSnapshot::close);
        }
    }

    private LogRange rangeAround(ChangeLog.SnapshotOpener opener) {
        if (session != null) {
            session.close();
        }
        session = Database.connect(options, site);
        ChangeLog log = ChangeLogProvider.of(session).orElseThrow().open(session, "test");
        log.subscribe(tables);
        range = log.upToSnapshot(tables, opener);
        return range;
    }

    <T extends ChangeSink> T read(T sink) {
        range.gapAfter(cursor).ifPresent(gap -> {
            throw new AssertionError(gap);
        });
        try {
            range.read(
                    IntStream.range(0, tables.size())
                            .boxed()
                            .collect(Collectors.toMap(index -> index, index -> cursor)),
                    sink);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cursor = range.end();
        return sink;
    }

    Optional<String> gap() {
        return nextRange(() -> {}).gapAfter(cursor);
    }

    LoggedTable table(String name) {
        return range.table(tables.indexOf(name)).orElseThrow();
    }

    List<String> imported(String table) {
        return Fixtures.rows(options, Fixtures.tableOptions(table, 1), site);
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
        execute("DROP USER " + account);
        database.close();
    }

    /** Has a line for each change, with values as {@link Fixtures#lines} shows them and a question mark for an unknown one. */
    class Recording implements ChangeSink {
        final List<String> lines = new ArrayList<>();
        final List<String> reasons = new ArrayList<>();
        final List<Boolean> afterSnapshot = new ArrayList<>();
        final Map<Integer, List<Column>> columns = new HashMap<>();

        @Override
        public void begin(String position, Instant committed, boolean afterSnapshotPosition) {
            afterSnapshot.add(afterSnapshotPosition);
        }

        @Override
        public void columns(int table, List<Column> named) {
            if (columns.put(table, named) != null) {
                throw new AssertionError("The columns were named twice");
            }
        }

        @Override
        public void insert(int table, Row row, BitSet unknown) {
            add("insert", table, " " + text(table, row, unknown));
        }

        @Override
        public void update(int table, Row oldKey, Row row, BitSet unknown) {
            add(
                    "update",
                    table,
                    " " + text(table, row, unknown)
                            + (oldKey == null ? "" : " was " + text(table, oldKey, new BitSet())));
        }

        @Override
        public void delete(int table, Row key) {
            add("delete", table, " " + text(table, key, new BitSet()));
        }

        @Override
        public void truncate(int table) {
            add("truncate", table, "");
        }

        @Override
        public void reload(int table, String reason) {
            add("reload", table, "");
            reasons.add(reason);
        }

        void add(String operation, int table, String values) {
            if (afterSnapshot.isEmpty()) {
                throw new AssertionError("No transaction has begun");
            }
            lines.add(operation + " " + tables.get(table) + values);
        }

        private String text(int table, Row row, BitSet unknown) {
            StringJoiner values = new StringJoiner("|");
            for (int column = 0; column < row.size(); column++) {
                if (row.isNull(column)) {
                    values.add(unknown.get(column) ? "?" : "NULL");
                } else if (columns.get(table).get(column).kind() == Kind.BINARY) {
                    values.add(HexFormat.of()
                            .formatHex(row.bytes(), row.offset(column), row.offset(column) + row.length(column)));
                } else {
                    values.add(row.text(column));
                }
            }
            return values.toString();
        }
    }
}

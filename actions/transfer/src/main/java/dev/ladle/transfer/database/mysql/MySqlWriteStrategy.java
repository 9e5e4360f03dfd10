package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.InvalidValueExportSupport;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.UniqueKeyUpsert;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.row.Column;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Loads MySQL in strict mode, so that it refuses a value instead of storing the nearest one with a warning. */
final class MySqlWriteStrategy implements Writing {
    private static final String SCRATCH = "ladle_scratch";
    private static final int LEAST_WARNINGS = 64;

    /** A larger table's own rows are left out of its scratch copy, which would cost more than the load. */
    private static final int MOST_ROWS_COPIED = 1_000_000;

    @Override
    public void prepare(Database database) throws SQLException {
        MySqlSessionConfigurer.lengthenTimeouts(database);
        // An upsert assigns its first column twice, which MariaDB's imitation of Oracle forbids.
        MySqlSqlMode.of(database)
                .keepingText()
                .without("ORACLE", "SIMULTANEOUS_ASSIGNMENT")
                .with("STRICT_ALL_TABLES", "NO_AUTO_VALUE_ON_ZERO")
                .set(database);
        database.execute("SET SESSION unique_checks = 1");
        if (!MariaDbDriverExtensions.serves(database)) {
            MySqlSqlMode.allowBackslashEscapes(database);
        }
        // MySQL lets only administrators change this.
        if (!showsWarnings(database) && MySqlServerVersion.of(database).mariaDb()) {
            database.execute("SET SESSION max_error_count = " + LEAST_WARNINGS);
        }
    }

    @Override
    public InvalidValueExportSupport lenientValues(
            Database database, List<ColumnType> types, Predicate<Column> imported) throws SQLException {
        return new MySqlInvalidValueSupport(database, types, imported);
    }

    /** A warning is the only sign that {@code LOAD DATA} has changed a value. */
    private static boolean showsWarnings(Database database) throws SQLException {
        return Long.parseLong(database.strings("SELECT @@max_error_count").get(0)) >= LEAST_WARNINGS;
    }

    @Override
    public Transactions transactions(Database database) throws SQLException {
        MySqlServerVersion server = MySqlServerVersion.of(database);
        boolean xa = database.options().flag("ladle.xa", true)
                && (server.isMariaDbAtLeast(10, 5) || server.isMySqlAtLeast(5, 7))
                // Galera has no XA.
                && !isGalera(database);
        return xa ? new MySqlXaTransactions() : new Transactions() {};
    }

    /** Older servers let a session hold only one named lock. Galera refuses such locks, or keeps them to one node. */
    @Override
    public Optional<Signals> signals(Database database) throws SQLException {
        MySqlServerVersion server = MySqlServerVersion.of(database);
        return (server.isMariaDbAtLeast(10, 1) || server.isMySqlAtLeast(5, 7)) && !isGalera(database)
                ? Optional.of(new NamedLocks())
                : Optional.empty();
    }

    /** A view has no engine, and is taken to lie over tables that roll back. */
    @Override
    public boolean rollsBack(Database database, TableName table) throws SQLException {
        return database.strings("""
                SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
                WHERE t.table_schema = ? AND t.table_name = ? AND e.transactions <> 'YES'""", table.schema().orElse(new MySqlCatalog().defaultSchema(database)), table.name())
                .isEmpty();
    }

    @Override
    public Optional<TableName> scratchCopy(Database database, TableName table) throws SQLException {
        TableName copy = new TableName(table.catalog(), table.schema(), SCRATCH);
        try {
            database.execute("DROP TEMPORARY TABLE IF EXISTS " + database.sql(copy));
            database.execute("CREATE TEMPORARY TABLE " + database.sql(copy) + " LIKE " + database.sql(table));
            if (database.strings("SELECT 1 FROM " + database.sql(table) + " LIMIT 1 OFFSET " + MOST_ROWS_COPIED)
                    .isEmpty()) {
                StringJoiner columns = new StringJoiner(", ");
                for (String column : database.strings("SHOW COLUMNS FROM " + database.sql(table)
                        + " WHERE Extra NOT LIKE '%VIRTUAL GENERATED%' AND Extra NOT LIKE '%STORED GENERATED%'")) {
                    columns.add(database.quote(column));
                }
                database.execute("INSERT IGNORE INTO " + database.sql(copy) + " (" + columns + ") SELECT " + columns
                        + " FROM " + database.sql(table));
            }
            return Optional.of(copy);
        } catch (SQLException e) {
            if (Database.isConnectionFailure(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** In place of NULL, a TIMESTAMP would store the present time. An AUTO_INCREMENT column rightly stores a new number. */
    @Override
    public Set<String> refusingNull(Database database, TableName table) throws SQLException {
        return Set.copyOf(database.strings("SHOW COLUMNS FROM " + database.sql(table)
                + " WHERE `Null` = 'NO' AND Extra NOT LIKE '%auto_increment%'"
                + (rollsBack(database, table) ? " AND Type LIKE 'timestamp%'" : "")));
    }

    @Override
    public Optional<UniqueKeyUpsert> uniqueKeyUpsert(
            Database database, TableName table, List<String> columns, List<String> updateKey) throws SQLException {
        return OnDuplicateKey.of(database, table, columns, updateKey);
    }

    @Override
    public void limitLockWaits(Database database) throws SQLException {
        if (Long.parseLong(database.strings("SELECT @@lock_wait_timeout").get(0))
                >= Duration.ofDays(1).toSeconds()) {
            database.execute("SET SESSION lock_wait_timeout = 30");
        }
    }

    @Override
    public void deferForeignKeys(Database database) throws SQLException {
        database.execute("SET SESSION foreign_key_checks = 0");
    }

    @Override
    public boolean keepsPreparedTransactions() {
        return true;
    }

    @Override
    public boolean spellsInstantsWithoutZone() {
        return true;
    }

    @Override
    public Optional<SizeLimit> sizeLimit(Database database) throws SQLException {
        return Optional.of(new SizeLimit(
                "max_allowed_packet",
                Long.parseLong(database.strings("SELECT @@max_allowed_packet").get(0))));
    }

    @Override
    public boolean insertsFromSelect() {
        return true;
    }

    @Override
    public Optional<Loader> bulk(Database database, TableName table, List<ColumnType> types) throws SQLException {
        boolean infile = MariaDbDriverExtensions.serves(database)
                && MariaDbDriverExtensions.configuration(database).allowLocalInfile()
                && database.strings("SELECT @@local_infile + 0").contains("1")
                && showsWarnings(database);
        return Optional.of(
                infile
                        ? new MySqlLoadDataLoader(database, table, types)
                        : new MultiRowInsertLoader(database, table, types));
    }

    private static boolean isGalera(Database database) throws SQLException {
        return !database.strings("SHOW VARIABLES WHERE Variable_name = 'wsrep_on' AND Value = 'ON'")
                .isEmpty();
    }

    /** Signals as the locks of {@code GET_LOCK}. */
    private static final class NamedLocks implements Signals {
        private static final int NO_SUCH_SESSION = 1094;

        @Override
        public void raise(Database database, String name) throws SQLException {
            if (!database.strings("SELECT GET_LOCK(?, 0)", name).contains("1")) {
                throw new SQLException("another session is at work on this commit");
            }
        }

        @Override
        public boolean isRaised(Database database, String name) throws SQLException {
            return !database.strings("SELECT IS_USED_LOCK(?)", name).isEmpty();
        }

        @Override
        public void evict(Database database, String name) throws SQLException {
            for (String session : database.strings("SELECT IS_USED_LOCK(?)", name)) {
                try {
                    database.execute("KILL " + Long.parseLong(session));
                } catch (SQLException e) {
                    if (e.getErrorCode() != NO_SUCH_SESSION) {
                        throw e;
                    }
                }
            }
        }
    }

    /** Builds the {@code ON DUPLICATE KEY UPDATE} with which Sqoop upserted. It sets every exported column, keys included. */
    private static final class OnDuplicateKey {
        private OnDuplicateKey() {}

        /** Absent if the records are to be matched on the update key instead. */
        static Optional<UniqueKeyUpsert> of(
                Database database, TableName table, List<String> columns, List<String> updateKey) throws SQLException {
            Map<String, List<Part>> unique = uniqueKeys(database, table);
            if (unique.isEmpty()) {
                return Optional.empty();
            }
            List<String> numbered = new ArrayList<>(MySqlCatalog.autoIncrementColumns(database, table));
            numbered.removeAll(columns);
            List<UniqueKeyUpsert.Key> keys = new ArrayList<>();
            unique.forEach((name, parts) -> {
                List<String> names = parts.stream().map(Part::column).toList();
                // A record that gets a new number differs from every row in this key.
                if (Collections.disjoint(names, numbered)) {
                    boolean plain = columns.containsAll(names) && parts.stream().allMatch(Part::whole);
                    keys.add(new UniqueKeyUpsert.Key(name, plain ? Optional.of(names) : Optional.empty()));
                }
            });
            List<String> quoted = new ArrayList<>();
            for (String column : columns) {
                quoted.add(database.quote(column));
            }
            // The clause needs the right to read every column, and a value for every required one even if the row
            // exists. A match on the update key needs neither.
            if (keys.stream().anyMatch(key -> isNamed(key, updateKey))
                    && (!MySqlCatalog.mayRead(database, table, columns)
                            || !columns.containsAll(MySqlCatalog.requiredColumns(database, table)))) {
                return Optional.empty();
            }
            return Optional.of(
                    new UniqueKeyUpsert(keys, clause(quoted), "SET @ladle_matches = 0", "SELECT @ladle_matches"));
        }

        /** The server reports one row both for an insert and for an update that changes nothing, so the clause counts. */
        private static String clause(List<String> columns) {
            String counting = "%1$s = IF((@ladle_matches := @ladle_matches + 1) > 0, VALUES(%1$s), %1$s), ";
            return columns.stream()
                    .map(column -> column + " = VALUES(" + column + ")")
                    .collect(Collectors.joining(
                            ", ", " ON DUPLICATE KEY UPDATE " + counting.formatted(columns.get(0)), ""));
        }

        private static boolean isNamed(UniqueKeyUpsert.Key key, List<String> updateKey) {
            ColumnNameMatcher names =
                    new ColumnNameMatcher(key.name(), key.columns().orElse(List.of()));
            return names.names().size() == updateKey.size()
                    && updateKey.stream().allMatch(typed -> names.find(typed).isPresent());
        }

        private static Map<String, List<Part>> uniqueKeys(Database database, TableName table) throws SQLException {
            return database
                    .rows(
                            "SHOW KEYS FROM " + database.sql(table) + " WHERE Non_unique = 0",
                            row -> new Part(
                                    row.getString("Key_name"),
                                    Objects.requireNonNullElse(row.getString("Column_name"), ""),
                                    row.getString("Sub_part") == null))
                    .stream()
                    .collect(Collectors.groupingBy(Part::key, LinkedHashMap::new, Collectors.toList()));
        }

        /**
         * One part of a key.
         *
         * @param column empty for an expression
         * @param whole false if the key holds only the start of each value
         */
        private record Part(String key, String column, boolean whole) {}
    }
}

package dev.ladle.transfer.database.mysql.binlog;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.mysql.MySqlServerVersion;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What SQL tells of a server's binary log. Nothing here takes a lock or writes. */
final class BinlogServer {
    private static final String ALWAYS_ON = "ladle.binlog.always.on";

    /** Tells apart the running servers that one address may lead to. */
    private static final String INSTANCE = "SELECT CONCAT_WS(' ', @@hostname, @@port, @@server_id)";

    private static final String SETTINGS = """
            SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'binlog_format', 'server_id', 'server_uuid',
            'log_slave_updates', 'log_replica_updates', 'gtid_slave_pos', 'wsrep_on', 'binlog_order_commits',
            'sync_binlog', 'innodb_flush_log_at_trx_commit', 'innodb_native_foreign_keys', 'lower_case_table_names')""";

    private final Database database;
    private final MySqlServerVersion version;
    private final String instance;
    private final Map<String, String> settings = new HashMap<>();

    BinlogServer(Database database) throws SQLException {
        this.database = database;
        version = MySqlServerVersion.of(database);
        instance = database.strings(INSTANCE).get(0);
        database.rows(SETTINGS, row -> settings.put(row.getString(1), row.getString(2)));
    }

    Database database() {
        return database;
    }

    MySqlServerVersion version() {
        return version;
    }

    /** One of {@link #SETTINGS}. It is empty if this server has no such setting. */
    String setting(String name) {
        return settings.getOrDefault(name, "");
    }

    /** Names the server across restarts. MariaDB has only its id, but the digest of a log's file differs too. */
    String identity() {
        return setting(version.mariaDb() ? "server_id" : "server_uuid");
    }

    /** Fails if a session has reached another server, whose log or rows are not this one's. */
    void checkServes(Database session) throws SQLException {
        if (!session.strings(INSTANCE).contains(instance)) {
            throw new SQLException("two connections have reached different servers. Name a single server in the URL,"
                    + " and no proxy that chooses among several");
        }
    }

    boolean isLogging() {
        return setting("log_bin").equals("ON");
    }

    boolean logsReplicatedChanges() {
        return setting("log_replica_updates").equals("ON")
                || setting("log_slave_updates").equals("ON");
    }

    /** A text that changes when MariaDB applies another server's changes without logging them. */
    String unloggedReplication() {
        String applied = setting("gtid_slave_pos");
        return logsReplicatedChanges() || applied.isEmpty() ? "0" : Digests.of(applied);
    }

    /** Since 9.6, MySQL runs the actions of foreign keys above the engine, and logs the rows that they change. */
    boolean logsCascades() {
        return setting("innodb_native_foreign_keys").equals("OFF");
    }

    /**
     * Says what the log may lack after a restart, if anything. A server that ran without its log for a while leaves no trace
     * of that: it writes no file, and gives out no GTID. Nor does the length of the pause tell, since a second is enough.
     */
    Optional<String> restartRisk() {
        if (!database.options().flag(ALWAYS_ON, false)) {
            return Optional.of("may have run without its binary log. If it never does, set the connection property "
                    + ALWAYS_ON + "=true");
        }
        return setting("sync_binlog").equals("1")
                        && setting("innodb_flush_log_at_trx_commit").equals("1")
                ? Optional.empty()
                : Optional.of(
                        "without sync_binlog=1 and innodb_flush_log_at_trx_commit=1 its log may differ from its tables");
    }

    /** A table's name in a form that equals every other spelling of it. */
    QualifiedName name(String schema, String table) {
        return new QualifiedName(fold(schema), fold(table));
    }

    String fold(String name) {
        return setting("lower_case_table_names").equals("0") ? name : name.toLowerCase(Locale.ROOT);
    }

    Status status() throws SQLException {
        return database
                .rows(
                        version.isMySqlAtLeast(8, 2) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS",
                        row -> new Status(
                                BinlogOffset.of(row.getString(1), row.getLong(2)),
                                schemas(row.getString(3)),
                                schemas(row.getString(4))))
                .stream()
                .findFirst()
                .orElseThrow(() -> new SQLException("the binary log is off"));
    }

    private List<String> schemas(@Nullable String list) {
        return list == null || list.isEmpty() ? List.of() : List.of(fold(list).split(",", -1));
    }

    /** The end of each file, the oldest first. */
    List<BinlogOffset> files() throws SQLException {
        return database.rows("SHOW BINARY LOGS", row -> BinlogOffset.of(row.getString(1), row.getLong(2)));
    }

    /** Where the log ends, and the schemas of the options {@code binlog-do-db} and {@code binlog-ignore-db}. */
    record Status(BinlogOffset end, List<String> onlySchemas, List<String> ignoredSchemas) {
        boolean logs(String schema) {
            return onlySchemas.isEmpty() ? !ignoredSchemas.contains(schema) : onlySchemas.contains(schema);
        }
    }
}

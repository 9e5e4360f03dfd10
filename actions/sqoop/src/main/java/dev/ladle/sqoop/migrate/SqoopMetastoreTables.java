package dev.ladle.sqoop.migrate;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The two tables in which Sqoop keeps its jobs, in any database. Sqoop 1.4 leaves their names unquoted and later builds
 * quote them, so each is looked up as a user's table would be. No build quotes the columns.
 *
 * @param place how messages name the metastore
 */
record SqoopMetastoreTables(Database database, String place, Settings settings) {
    /** The jobs in order of name. */
    List<SqoopStoredJob> jobs() {
        Map<String, Map<String, Map<String, String>>> jobs = new TreeMap<>();
        try (PreparedStatement statement = database.prepare(Sql.of("SELECT job_name, propclass, propname, propval FROM "
                        + jobTable() + " WHERE propval IS NOT NULL"));
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                jobs.computeIfAbsent(rows.getString(1), name -> new HashMap<>())
                        .computeIfAbsent(rows.getString(2), kind -> new HashMap<>())
                        .put(rows.getString(3), rows.getString(4));
            }
        } catch (SQLException | TransferException e) {
            throw new LadleException("Cannot read Sqoop's jobs in " + place + ": " + e.getMessage(), e);
        }
        return jobs.entrySet().stream()
                .map(job -> new SqoopStoredJob(
                        job.getKey(),
                        job.getValue().getOrDefault("schema", Map.of()).getOrDefault("sqoop.tool", ""),
                        job.getValue().getOrDefault("SqoopOptions", Map.of()),
                        job.getValue().getOrDefault("config", Map.of())))
                .toList();
    }

    /**
     * Sqoop adds a suffix to the table's name if that is taken, and records the result in its root table. Later builds
     * use the first key.
     */
    private String jobTable() throws SQLException {
        String root = find(settings.text("sqoop.root.table.name")
                .map(name -> name.toUpperCase(Locale.ROOT))
                .or(() -> settings.text("sqoop.hsqldb.root.table.name"))
                .orElse("SQOOP_ROOT"));
        for (String key : List.of("sqoop.job.info.table", "sqoop.hsqldb.job.info.table")) {
            List<String> noted = database.strings(
                    "SELECT propval FROM " + root + " WHERE version = 0 AND propval IS NOT NULL AND propname = ?", key);
            if (!noted.isEmpty()) {
                return find(noted.get(0));
            }
        }
        return find("SQOOP_SESSIONS");
    }

    private String find(String table) throws SQLException {
        return database.sql(database.table(table).name());
    }
}

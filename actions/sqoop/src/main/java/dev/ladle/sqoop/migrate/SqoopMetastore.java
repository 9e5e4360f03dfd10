package dev.ladle.sqoop.migrate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.embedded.HsqldbDialect;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a Sqoop metastore. HSQLDB rewrites what it opens, so it is only ever given a private copy. */
final class SqoopMetastore {
    /** The log holds what a running or crashed server has not yet written to the script. */
    private static final List<String> SUFFIXES = List.of(".script", ".properties", ".log", ".data", ".backup");

    private static final Pattern VERSION = Pattern.compile("(?m)^version=(\\S+)");

    private final Path base;

    private SqoopMetastore(Path base) {
        this.base = base;
    }

    /** Takes the metastore's directory, one of its files, their common stem, or its {@code jdbc:hsqldb:file:} URL. */
    static SqoopMetastore at(String location, Path workingDirectory) throws IOException {
        if (location.matches("(?i)jdbc:(?!hsqldb:file:).*")) {
            throw new LadleException(
                    "migrate reads a metastore's files, not its server. Copy the directory that"
                            + " sqoop.metastore.server.location names, and give that, with --meta-connect for the server's URL");
        }
        Path given = workingDirectory.resolve(location.replaceFirst("(?i)^jdbc:hsqldb:file:([^;]*).*", "$1"));
        Path base = Files.isDirectory(given) ? onlyStoreIn(given) : stem(given);
        if (!Files.isRegularFile(Path.of(base + ".properties"))) {
            String lack =
                    Files.exists(given) ? base.getFileName() + ".properties is missing" : "no such file or directory";
            throw new LadleException(
                    "There is no Sqoop metastore at " + given + ": " + lack
                            + ". Sqoop keeps a user's own in that user's ~/.sqoop, and a shared one at sqoop.metastore.server.location");
        }
        return new SqoopMetastore(base);
    }

    /** The jobs in order of name. */
    List<StoredJob> jobs(Settings settings, Site site) throws IOException {
        requireVersion18();
        Path copy = Files.createTempDirectory("ladle-migrate");
        try {
            for (String suffix : SUFFIXES) {
                if (Files.exists(Path.of(base + suffix))) {
                    Files.write(copy.resolve("copy" + suffix), Files.readAllBytes(Path.of(base + suffix)));
                }
            }
            ConnectionOptions login = new ConnectionOptions(
                    "jdbc:hsqldb:file:" + copy.resolve("copy") + ";ifexists=true;shutdown=true",
                    Optional.of(settings.text("sqoop.metastore.client.autoconnect.username")
                            .orElse("SA")),
                    Optional.of(settings.text("sqoop.metastore.client.autoconnect.password")
                            .orElse("")),
                    Optional.of(HsqldbDialect.BUNDLED_DRIVER),
                    Map.of(),
                    Optional.empty(),
                    OptionalInt.empty(),
                    false);
            return read(login, site);
        } finally {
            site.storage().delete(Location.of(copy));
        }
    }

    private List<StoredJob> read(ConnectionOptions login, Site site) {
        try (Database database = Database.connect(login, site)) {
            return read(database.connection());
        } catch (SQLException e) {
            throw new LadleException(base + " is an HSQLDB database, but does not hold Sqoop's tables", e);
        } catch (TransferException e) {
            // HSQLDB's own message quotes the broken line, which may be the one with a password.
            Matcher line = Pattern.compile("line:? (\\d+)").matcher(String.valueOf(e.getMessage()));
            throw new LadleException("Cannot open " + base + ": "
                    + (line.find()
                            ? "line " + line.group(1) + " of its script is damaged. Copy the files again"
                            : "its files are damaged, or it needs the login in"
                                    + " sqoop.metastore.client.autoconnect.username and .password"));
        }
    }

    private static List<StoredJob> read(Connection connection) throws SQLException {
        Map<String, Map<String, Map<String, String>>> jobs = new TreeMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT job_name, propclass, propname, propval FROM "
                        + jobTable(statement) + " WHERE propval IS NOT NULL")) {
            while (rows.next()) {
                jobs.computeIfAbsent(rows.getString(1), name -> new HashMap<>())
                        .computeIfAbsent(rows.getString(2), kind -> new HashMap<>())
                        .put(rows.getString(3), rows.getString(4));
            }
        }
        return jobs.entrySet().stream()
                .map(job -> new StoredJob(
                        job.getKey(),
                        job.getValue().getOrDefault("schema", Map.of()).getOrDefault("sqoop.tool", ""),
                        job.getValue().getOrDefault("SqoopOptions", Map.of()),
                        job.getValue().getOrDefault("config", Map.of())))
                .toList();
    }

    /** Sqoop lengthens the table's name until it is free, and notes the result. */
    private static String jobTable(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery(
                "SELECT propval FROM SQOOP_ROOT WHERE propname = 'sqoop.hsqldb.job.info.table'")) {
            return '"' + (row.next() ? row.getString(1) : "SQOOP_SESSIONS").replace("\"", "\"\"") + '"';
        }
    }

    private void requireVersion18() throws IOException {
        Matcher version = VERSION.matcher(Files.readString(Path.of(base + ".properties"), ISO_8859_1));
        if (version.find() && !version.group(1).startsWith("1.")) {
            throw new LadleException(base + " was written by HSQLDB " + version.group(1)
                    + ". migrate reads the 1.8 files of Apache Sqoop; create these jobs again, with --last-value");
        }
    }

    private static Path onlyStoreIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            List<Path> stores = files.filter(file -> file.toString().endsWith(".script"))
                    .map(SqoopMetastore::stem)
                    .sorted()
                    .toList();
            if (stores.size() > 1) {
                throw new LadleException(directory + " holds several databases. Name one of " + stores);
            }
            return stores.isEmpty() ? directory.resolve("metastore.db") : stores.get(0);
        }
    }

    private static Path stem(Path file) {
        return Path.of(file.toString().replaceFirst("\\.(script|properties|log)$", ""));
    }
}

package dev.ladle.sqoop.migrate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.embedded.HsqldbDialect;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a Sqoop metastore. HSQLDB rewrites what it opens, so it is only ever given a private copy. */
record SqoopMetastoreFiles(Path base) {
    /** The log holds what a running or crashed server has not yet written to the script. */
    private static final List<String> SUFFIXES = List.of(".script", ".properties", ".log", ".data", ".backup");

    private static final Pattern VERSION = Pattern.compile("(?m)^version=(\\S+)");

    /** Takes the metastore's directory, one of its files, their common stem, or its {@code jdbc:hsqldb:file:} URL. */
    static SqoopMetastoreFiles at(String location, Path workingDirectory) throws IOException {
        if (location.matches("(?i)jdbc:hsqldb:(?!file:).*")) {
            throw new LadleException(
                    "migrate reads an HSQLDB metastore's files, not its server. Copy the directory that"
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
        return new SqoopMetastoreFiles(base);
    }

    /** The jobs in order of name. */
    List<SqoopStoredJob> jobs(SqoopMetastoreLogin login, Workplace workplace) throws IOException {
        Optional<String> password = login.password(workplace);
        TransferContext context = TransferContext.of(workplace);
        Path copy = Files.createTempDirectory("ladle-migrate");
        try {
            for (String suffix : SUFFIXES) {
                if (Files.exists(Path.of(base + suffix))) {
                    Files.write(copy.resolve("copy" + suffix), Files.readAllBytes(Path.of(base + suffix)));
                }
            }
            String url = "jdbc:hsqldb:file:" + copy.resolve("copy") + ";ifexists=true;shutdown=true";
            ConnectionOptions options =
                    ConnectionOptions.of(url, login.user(workplace), password, Optional.of(driver()), Map.of());
            return read(options, workplace.settings(), context);
        } finally {
            context.storage().delete(Location.of(copy));
        }
    }

    private List<SqoopStoredJob> read(ConnectionOptions login, Settings settings, TransferContext context) {
        try (Database database = Database.connect(login, context)) {
            return new SqoopMetastoreTables(database, base.toString(), settings).jobs();
        } catch (TransferException e) {
            // HSQLDB's own message quotes the broken line, which may be the one with a password.
            Matcher line = Pattern.compile("line:? (\\d+)").matcher(String.valueOf(e.getMessage()));
            throw new LadleException("Cannot open " + base + ": "
                    + (line.find()
                            ? "line " + line.group(1) + " of its script is damaged. Copy the files again"
                            : "its files are damaged, or it needs a login in --meta-username and --meta-password"));
        }
    }

    /** Version 2 cannot open the files of version 1.8, which Apache Sqoop writes. Some vendors' builds use version 2. */
    private String driver() throws IOException {
        Matcher version = VERSION.matcher(Files.readString(Path.of(base + ".properties"), ISO_8859_1));
        return version.find() && !version.group(1).startsWith("1.")
                ? HsqldbDialect.BUNDLED_DRIVER_2
                : HsqldbDialect.BUNDLED_DRIVER;
    }

    private static Path onlyStoreIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            List<Path> stores = files.filter(file -> file.toString().endsWith(".script"))
                    .map(SqoopMetastoreFiles::stem)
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

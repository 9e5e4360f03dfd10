package dev.ladle.transfer.database.embedded;

import dev.ladle.transfer.error.TransferException;
import java.nio.file.Path;
import java.util.Optional;

/** Resolves the path in an embedded database's URL. The driver would take a relative one from the JVM's directory. */
final class EmbeddedJdbcUrlResolver {
    private EmbeddedJdbcUrlResolver() {}

    /** Absent for any other prefix than {@code file:}, such as {@code mem:} or {@code tcp:}. */
    private static Optional<Path> file(String url, String scheme, Path directory) {
        String name = url.substring(scheme.length()).split(";", 2)[0].replaceFirst("^file:", "");
        if (name.isEmpty() || name.equals(".") || name.matches("(?s)\\w{2,}:.*")) {
            return Optional.empty();
        }
        return Optional.of(
                name.startsWith("~/")
                        ? Path.of(System.getProperty("user.home"), name.substring(2))
                        : directory.toAbsolutePath().resolve(name).normalize());
    }

    static String resolve(String url, String scheme, Path directory) {
        Optional<Path> file = file(url, scheme, directory);
        if (file.isEmpty()) {
            return url;
        }
        if (file.get().toString().contains(";")) {
            throw new TransferException("The database file " + file.get()
                    + " cannot be named in a JDBC URL, where a semicolon starts an option. Use another directory.");
        }
        return scheme + "file:" + file.get() + (url.contains(";") ? url.substring(url.indexOf(';')) : "");
    }
}

package dev.ladle.sqoop.vendors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.sqoop.Shell;
import dev.ladle.testing.vendors.Vendor;
import dev.ladle.testing.vendors.VendorDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs commands against a stand-in for a vendor's database. Closing it fails if the grammar refused any statement. */
final class VendorShell implements AutoCloseable {
    final VendorDatabase database;
    final Shell shell;
    private final Path directory;

    VendorShell(Vendor vendor, Path directory) {
        this.database = VendorDatabase.create(vendor);
        this.shell = new Shell(directory);
        this.directory = directory;
    }

    /** With --driver alone, Sqoop would leave the vendor's connector out. */
    List<String> login() {
        String manager = database.vendor() == Vendor.ORACLE ? "OracleManager" : "SQLServerManager";
        return List.of(
                "--connect",
                database.url(),
                "--driver",
                VendorDatabase.DRIVER,
                "--connection-manager",
                "org.apache.sqoop.manager." + manager);
    }

    /** The login goes between the start of the command and its other arguments. */
    String run(String start, Object... arguments) {
        return shell.sqoop(
                Stream.concat(Stream.of(start, login()), Stream.of(arguments)).toArray());
    }

    List<String> lines(String target) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path part : parts(target)) {
            lines.addAll(Files.readAllLines(part));
        }
        return lines;
    }

    List<Path> parts(String target) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve(target))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }

    void write(String file, String... lines) throws IOException {
        Files.write(directory.resolve(file), List.of(lines));
    }

    List<String> statementsWith(String text) {
        return database.statements().stream().filter(sql -> sql.contains(text)).toList();
    }

    @Override
    public void close() {
        shell.close();
        database.close();
        assertThat(database.refusals()).isEmpty();
    }
}

package dev.ladle.transfer.database.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A server that a test may stop, kill and start again with other options. It has its default settings for durability. */
final class PrivateMariaDb implements AutoCloseable {
    private final Path directory;
    private final String password = UUID.randomUUID().toString();
    private final int port;
    private Process server;

    /** Starts it with its binary log on. */
    PrivateMariaDb(Path directory) throws Exception {
        this.directory = directory;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process install = launch("mariadb-install-db", "--skip-test-db", "--auth-root-authentication-method=normal");
        assertThat(install.waitFor()).as(output()).isZero();
        Files.writeString(directory.resolve("init.sql"), """
                SET sql_log_bin = 0;
                DELETE FROM mysql.global_priv WHERE user = '' OR (user = 'root' AND host <> '127.0.0.1');
                FLUSH PRIVILEGES;
                ALTER USER root@'127.0.0.1' IDENTIFIED BY '%s';
                """.formatted(password));
        start(true);
    }

    TestDatabase newDatabase() {
        return TestDatabase.mariadb("jdbc:mariadb://127.0.0.1:" + port + "/", "root", password);
    }

    /** A file of the data directory. */
    Path file(String name) {
        return directory.resolve("data").resolve(name);
    }

    void restart(boolean logging) throws Exception {
        server.destroy();
        server.waitFor();
        start(logging);
    }

    void start(boolean logging) throws Exception {
        server = launch(
                "mariadbd",
                "--init-file=" + directory.resolve("init.sql"),
                "--socket=./mariadb.sock",
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--server-id=1",
                "--binlog-format=ROW",
                logging ? "--log-bin=binlog" : "--skip-log-bin");
        Eventually.holds("MariaDB has started", () -> !server.isAlive() || output().contains("ready for connections"));
        assertThat(server.isAlive()).as(output()).isTrue();
    }

    void kill() {
        server.destroyForcibly().onExit().join();
    }

    private Process launch(String program, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "PATH=$PATH:/usr/sbin exec \"$0\" \"$@\"",
                program,
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--skip-name-resolve",
                "--innodb-log-file-size=8M"));
        command.addAll(List.of(options));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile())
                .start();
    }

    private String output() throws IOException {
        return Files.readString(directory.resolve("output"));
    }

    @Override
    public void close() {
        kill();
    }
}

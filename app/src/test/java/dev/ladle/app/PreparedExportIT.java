package dev.ladle.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Eventually;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;

/** Kills an export to MariaDB or MySQL between its XA PREPARE and its COMMIT, which leaves its rows locked. */
class PreparedExportIT {
    @TempDir
    Path directory;

    @OnDatabases(
            postgresql = false,
            with = {"XA PREPARE, resume, 1", "XA COMMIT, rerun, 1", "XA PREPARE, resolve, 0", "XA COMMIT, resolve, 1"})
    void theOperatorIsToldAndEachWayOnReleasesTheLocks(TestDatabase.Kind kind, String story) throws Exception {
        String[] parts = story.split(", ");
        String statement = parts[0];
        String way = parts[1];
        String rows = parts[2];
        try (TestDatabase database = TestDatabase.create(kind).execute("CREATE TABLE t (id int)");
                Relay relay = new Relay(URI.create(database.url().substring("jdbc:".length())), statement)) {
            Bin bin = new Bin(directory);
            List<String> login =
                    List.of("--connect", relay.url(), "--username", database.user(), "--password", database.password());
            Bin.Started run = bin.start("ladle", "run", workflow(login));
            Eventually.holds(
                    "the transaction is prepared",
                    () -> relay.held.get() != null
                            && database.asAdministrator().query("XA RECOVER").stream()
                                    .anyMatch(line -> line.contains(relay.held.get())));
            run.process().destroyForcibly().waitFor();
            String commit = relay.held.get();

            Bin.Result listed = bin.ladle("resolve").succeeded();
            assertThat(listed.out()).contains(commit, "may hold row locks");
            assertThat(listed.err()).contains("ladle resolve " + commit + " -- --connect");
            if (way.equals("rerun")) {
                bin.ladle("kill", "1").succeeded();
            }
            Bin.Result after = way.equals("resolve") ? bin.ladle(way, commit, "--", login) : bin.ladle(way, "1");

            assertThat(after.succeeded().err()).contains(commit, "holds no locks");
            assertThat(database.asAdministrator().query("XA RECOVER")).noneMatch(line -> line.contains(commit));
            assertThat(database.query("SELECT COUNT(*) FROM t FOR UPDATE NOWAIT"))
                    .containsExactly(rows);
        }
    }

    private Path workflow(List<String> login) throws IOException {
        Path input = Files.writeString(directory.resolve("input"), "7\n");
        return Files.writeString(directory.resolve("workflow.xml"), """
                <workflow-app xmlns='uri:oozie:workflow:1.0' name='w'><start to='push'/>
                  <action name='push'>
                    <sqoop xmlns='uri:oozie:sqoop-action:1.0'><command>export %s --table t --export-dir %s</command></sqoop>
                    <ok to='end'/><error to='fail'/>
                  </action>
                  <kill name='fail'><message>failed</message></kill><end name='end'/>
                </workflow-app>""".formatted(String.join(" ", login), input));
    }

    /** Passes connections on. Once, it withholds the reply to XA PREPARE, or XA COMMIT itself. */
    private static final class Relay implements AutoCloseable {
        /** The id of the commit that is held up. */
        final AtomicReference<String> held = new AtomicReference<>();

        private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        private final URI server;
        private final String statement;

        Relay(URI server, String statement) throws IOException {
            this.server = server;
            this.statement = statement + " 'ladle-";
            background(this::accept);
        }

        String url() {
            // The relay must read what passes, so there is no TLS.
            return "jdbc:mariadb://127.0.0.1:" + listener.getLocalPort() + server.getPath()
                    + "?allowPublicKeyRetrieval=true";
        }

        private void accept() throws IOException {
            while (true) {
                Socket client = listener.accept();
                Socket upstream = new Socket(server.getHost(), server.getPort());
                AtomicBoolean muted = new AtomicBoolean();
                background(() -> copy(client, upstream, text -> {
                    int at = text.indexOf(statement) + statement.length();
                    boolean holds =
                            at >= statement.length() && held.compareAndSet(null, text.substring(at, text.length() - 1));
                    muted.compareAndSet(false, holds);
                    return !holds || statement.startsWith("XA PREPARE");
                }));
                background(() -> copy(upstream, client, text -> !muted.get()));
            }
        }

        private static void copy(Socket from, Socket to, Predicate<String> passes) throws IOException {
            try (from;
                    to) {
                byte[] buffer = new byte[8192];
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    if (passes.test(new String(buffer, 0, count, ISO_8859_1))) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            }
        }

        private static void background(Work work) {
            Thread thread = new Thread(() -> {
                try {
                    work.run();
                } catch (IOException closed) {
                    // Each thread ends when its socket is closed.
                }
            });
            thread.setDaemon(true);
            thread.start();
        }

        @Override
        public void close() throws IOException {
            listener.close();
        }
    }

    private interface Work {
        void run() throws IOException;
    }
}

package dev.ladle.transfer.database.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class BinlogRestartTest {
    private static final int COMMIT_EVENT_BYTES = 31;

    private static PrivateMariaDb server;
    private LogFollower log;

    @BeforeAll
    static void startServer(@TempDir Path directory) throws Exception {
        server = new PrivateMariaDb(directory);
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void follow() {
        log = new LogFollower(server.newDatabase());
        log.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        log.follow("t");
    }

    @AfterEach
    void stopFollowing() {
        log.close();
    }

    @Test
    void findsAGapWhereTheServerHasRunWithoutItsLog() throws Exception {
        log.execute("FLUSH BINARY LOGS");
        server.restart(false);
        log.execute("INSERT INTO t VALUES (1)");
        server.restart(true);
        log.execute("FLUSH BINARY LOGS");

        assertThat(log.gap().orElseThrow()).contains("may have run without its binary log");
        log.follow("t");
        assertThat(log.after("FLUSH BINARY LOGS", "INSERT INTO t VALUES (2)")).containsExactly("insert t 2");
    }

    @Test
    void followsADurableLogAcrossARestartIfItIsAlwaysOn() throws Exception {
        declareLogAlwaysOn();
        log.execute("INSERT INTO t VALUES (1)");
        server.restart(true);

        assertThat(log.after("SET GLOBAL sync_binlog = 1", "INSERT INTO t VALUES (2)"))
                .containsExactly("insert t 1", "insert t 2");
    }

    @ParameterizedTest
    @ValueSource(ints = {COMMIT_EVENT_BYTES, 1})
    void findsAGapWhereACrashHasCutOffTheLog(int lostBytes) throws Exception {
        declareLogAlwaysOn();
        log.execute("INSERT INTO t VALUES (1)", "FLUSH LOCAL ENGINE LOGS");
        server.kill();
        try (FileChannel file = FileChannel.open(server.file(log.cursor.split(":", 2)[0]), StandardOpenOption.WRITE)) {
            file.truncate(file.size() - lostBytes);
        }
        server.start(true);

        assertThat(log.imported("t")).containsExactly("1");
        assertThat(log.gap().orElseThrow()).contains("without sync_binlog=1");
    }

    private void declareLogAlwaysOn() {
        log.connectTo(log.database.url(), Map.of("ladle.binlog.always.on", "true"));
    }
}

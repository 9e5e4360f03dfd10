package dev.ladle.metastore;

import static dev.ladle.metastore.SharedStoreTest.count;
import static dev.ladle.metastore.SharedStoreTest.increment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;

import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import dev.ladle.testing.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class H2MetastoreTest {
    private static final String KEY = Base64.getEncoder().encodeToString(new byte[32]);

    @TempDir
    Path home;

    @Test
    void aWaiterThatGivesUpNamesTheHolder() {
        try (H2Metastore holder = open();
                H2Metastore waiter = new H2Metastore(home, Map.of(), Duration.ofMillis(100))) {
            holder.update(session -> assertThatThrownBy(() -> count(waiter))
                    .isInstanceOf(MetastoreException.class)
                    .hasMessageContaining(
                            "held by process " + ProcessHandle.current().pid()));
        }
    }

    @Test
    void aChoreSuchAsTheHeartbeatGoesOnAfterAnError() throws InterruptedException {
        CountDownLatch runs = new CountDownLatch(3);
        try (H2Metastore store = open()) {
            store.every(Duration.ofMillis(1), () -> {
                runs.countDown();
                throw new OutOfMemoryError();
            });

            assertThat(runs.await(1, TimeUnit.MINUTES)).isTrue();
        }
    }

    @Test
    void encryptedTextIsNotInTheFileAndSurvivesRotation() throws IOException {
        byte[] ciphertext;
        try (H2Metastore store = open()) {
            ciphertext = store.encrypt("marker-secret");
            assertThat(new String(ciphertext, UTF_8)).doesNotContain("marker-secret");
        }
        String oldKey = Files.readString(home.resolve("key"));
        try (H2Metastore store = open()) {
            store.rotateKey();
        }
        try (H2Metastore store = open()) {
            assertThat(store.decrypt(ciphertext)).isEqualTo("marker-secret");
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("key"))))
                .isEqualTo("rw-------");

        // As if the rotation had stopped just before its last step.
        Files.move(home.resolve("key"), home.resolve("key.next"));
        Files.writeString(home.resolve("key"), oldKey);
        try (H2Metastore store = open()) {
            assertThat(store.decrypt(ciphertext)).isEqualTo("marker-secret");
        }
        try (H2Metastore store = new H2Metastore(home, Map.of(MasterKey.VARIABLE, oldKey))) {
            assertThatThrownBy(() -> store.decrypt(ciphertext)).hasMessageContaining("LADLE_KEY is not the one");
        }
    }

    @Test
    void aKeyFromTheEnvironmentLeavesNoKeyFileAndIsNotReplacedWhenLost() {
        try (H2Metastore store = new H2Metastore(home, Map.of(MasterKey.VARIABLE, KEY))) {
            assertThat(store.decrypt(store.encrypt("text"))).isEqualTo("text");
        }
        try (H2Metastore store = open()) {
            assertThatThrownBy(() -> store.encrypt("text"))
                    .hasMessageContaining("key " + home.resolve("key") + " is missing");
        }
        assertThat(home.resolve("key")).doesNotExist();
    }

    @Test
    void aDamagedEmptyOrMissingFileIsRefusedUntilRestored() throws IOException {
        Path backup = home.resolve("backup");
        try (H2Metastore store = open()) {
            increment(store);
            store.backUpTo(backup);
        }
        Path file = home.resolve("metastore/ladle.mv.db");
        for (String content : List.of("x".repeat(20_000), "")) {
            Files.writeString(file, content);
            try (H2Metastore store = open()) {
                assertThatThrownBy(() -> count(store)).hasMessageContaining("cannot open the metastore");
            }
            assertThat(file).hasContent(content);
        }
        Files.delete(file);
        try (H2Metastore store = open()) {
            assertThatThrownBy(() -> count(store)).hasMessageContaining("is missing");
            assertThatThrownBy(() -> store.restoreFrom(home.resolve("metastore/holder")))
                    .hasMessageContaining("cannot open the metastore");
            store.restoreFrom(backup);
            assertThat(count(store)).isOne();
        }
    }

    @Test
    void aStoreInLongUseCompactsItsFileWhileItStaysOpen() throws Exception {
        try (H2Metastore store = open()) {
            store.expectLongUse();
            // Each write leaves a little that lasts beside much that the next one replaces.
            for (int n = 0; n < 200; n++) {
                String lasting = n + "x".repeat(5000);
                String passing = n + "y".repeat(50_000);
                store.update(session -> {
                    session.execute(
                            "INSERT INTO audit (happened, caller, action, subject, detail) VALUES (NOW(), '', '', '', ?)",
                            lasting);
                    session.execute("MERGE INTO access_token VALUES ('t', 'READER', ?, NOW())", passing);
                });
            }
            store.update(session -> session.execute("SET RETENTION_TIME 0"));
            assertThat(percentInUse(store)).isLessThan(40);

            Eventually.holds("the file is compacted", () -> percentInUse(store) >= 40);

            assertThat(store.value(Integer.class, "SELECT COUNT(*) FROM audit WHERE LENGTH(detail) > 5000")
                            .orElseThrow())
                    .isEqualTo(200);
        }
    }

    private static int percentInUse(H2Metastore store) throws Exception {
        return store.onSnapshots(() -> store.value(
                        Integer.class,
                        "SELECT setting_value FROM information_schema.settings WHERE setting_name = 'info.CHUNKS_FILL_RATE'")
                .orElseThrow());
    }

    @Test
    void aCoordinatorFindsItsOpenInstancesWithoutReadingItsHistory() {
        try (H2Metastore store = open()) {
            store.update(session -> {
                session.execute(
                        "INSERT INTO instance (run_id, number, attempt, nominal_time, actual_time, created, status)"
                                + " SELECT MOD(x, 20), x, 1, DATEADD(MINUTE, x, NOW()), NOW(), NOW(), 'SUCCEEDED' FROM SYSTEM_RANGE(1, 4000)");
                List<String> queries = new ArrayList<>();
                Metastore recording = mock(Metastore.class, call -> {
                    queries.add(call.getArgument(1));
                    return List.of();
                });
                new CoordinatorInstanceStore(recording, "7").oldest(CoordinatorInstanceStatus.READY, 100);
                new CoordinatorInstanceStore(recording, "7").newest(CoordinatorInstanceStatus.READY, 100);

                assertThat(queries)
                        .hasSize(2)
                        .allSatisfy(query -> assertThat(
                                        session.value(String.class, "EXPLAIN ANALYZE " + query, "7", "READY", 100)
                                                .orElseThrow())
                                .contains("scanCount: 1 "));
            });
        }
    }

    private H2Metastore open() {
        return new H2Metastore(home, Map.of());
    }
}

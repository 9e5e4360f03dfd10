package dev.ladle.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("each-metastore")
@Tag("slow")
class SharedStoreTest {
    @RegisterExtension
    final TestStore stores = new TestStore();

    @TempDir
    Path home;

    @Test
    void aFailedTransactionLeavesNothingAlsoOfItsNestedCalls() {
        Metastore store = stores.open(home);

        assertThatThrownBy(() -> store.update(session -> {
                    increment(store);
                    throw new IllegalStateException("stop");
                }))
                .hasMessage("stop");
        assertThat(count(store)).isZero();
    }

    @Test
    void anInterruptedCallerDoesNotBreakTheStore() {
        Metastore store = stores.open(home);
        Thread.currentThread().interrupt();
        increment(store);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(count(store)).isOne();
    }

    @Test
    void storesThatStartTogetherTakeTurnsAndLoseNoUpdate() {
        List<CompletableFuture<Void>> writers = Stream.generate(() -> stores.open(home))
                .limit(4)
                .map(store -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 50).forEach(i -> increment(store)), work -> new Thread(work).start()))
                .toList();
        writers.forEach(CompletableFuture::join);

        assertThat(count(stores.open(home))).isEqualTo(200);
    }

    @Test
    void oneStoreReadsWhatAnotherEncryptedAfterRotatingTheKey() {
        SingleThreadMetastore first = stores.open(home);
        SingleThreadMetastore second = stores.open(home);
        byte[] before = first.encrypt("before");
        second.rotateKey();

        assertThat(first.decrypt(second.encrypt("after"))).isEqualTo("after");
        assertThat(second.decrypt(before)).isEqualTo("before");
    }

    @Test
    void storesThatRotateTheKeyAtOnceLoseNoKey() {
        List<CompletableFuture<List<byte[]>>> rotations = Stream.generate(() -> stores.open(home))
                .limit(2)
                .map(store -> CompletableFuture.supplyAsync(
                        () -> Stream.generate(() -> {
                                    store.rotateKey();
                                    return store.encrypt("text");
                                })
                                .limit(20)
                                .toList(),
                        work -> new Thread(work).start()))
                .toList();
        List<byte[]> encrypted =
                rotations.stream().flatMap(each -> each.join().stream()).toList();

        assertThat(encrypted).map(stores.open(home)::decrypt).hasSize(40).containsOnly("text");
    }

    @Test
    void aRingIsHeardByTheOthers() {
        SingleThreadMetastore listener = stores.open(home);
        String before = listener.lastNotification();
        stores.open(home).notifyChange();

        assertThat(listener.lastNotification()).isNotEqualTo(before);
    }

    @Test
    void aProcessOnAnotherHostLivesUntilItFallsSilent() throws IOException {
        ProcessId far = new ProcessId("elsewhere", 1, "any");
        SingleThreadMetastore observer = stores.open(home);
        try (SingleThreadMetastore its = stores.open(home)) {
            its.keepAlive(far);
        }
        assertThat(observer.dead(far)).isFalse();

        observer.update(session -> session.execute("UPDATE heartbeat SET seen = seen - INTERVAL '2' MINUTE"));
        try (Stream<Path> files = Files.walk(home)) {
            files.filter(file -> file.getParent().endsWith("alive"))
                    .forEach(sign -> sign.toFile().setLastModified(1));
        }
        assertThat(observer.dead(far)).isTrue();
    }

    @Test
    void aSignOfLifeThatWasRolledBackIsGivenAgain() {
        ProcessId far = new ProcessId("elsewhere", 1, "any");
        SingleThreadMetastore its = stores.open(home);
        assertThatThrownBy(() -> its.update(session -> {
                    its.keepAlive(far);
                    throw new IllegalStateException("stop");
                }))
                .hasMessage("stop");

        its.update(session -> its.keepAlive(far));

        assertThat(its.dead(far)).isFalse();
    }

    @Test
    void aProcessOnAnotherHostOfTheSameNameIsJudgedByItsSignsOfLife() {
        ProcessId self = ProcessId.current();
        ProcessId namesake = new ProcessId(self.host(), self.pid(), "another-" + self.birth());
        SingleThreadMetastore observer = stores.open(home);
        assertThat(observer.dead(namesake)).isTrue();

        stores.open(home).keepAlive(namesake);

        assertThat(observer.dead(namesake)).isFalse();
    }

    @Test
    void aStoreFromANewerVersionIsRefused() {
        try (Metastore store = stores.open(home)) {
            store.update(session -> session.execute(
                    "UPDATE \"flyway_schema_history\" SET \"version\" = '999' WHERE \"version\" = '1'"));
        }

        assertThatThrownBy(() -> count(stores.open(home))).hasMessageContaining("written by a newer Ladle");
    }

    @Test
    void theKnownVersionIsThatOfTheNewestScript() {
        int newest = stores.open(home)
                .transaction(session -> session.value(
                                Integer.class, "SELECT MAX(CAST(\"version\" AS INT)) FROM \"flyway_schema_history\"")
                        .orElseThrow());

        assertThat(newest).isEqualTo(SchemaMigrations.VERSION);
    }

    static void increment(Metastore store) {
        store.update(
                session -> session.execute("UPDATE counter SET last_value = ? WHERE name = 'run'", count(store) + 1));
    }

    static int count(Metastore store) {
        return store.value(Integer.class, "SELECT last_value FROM counter WHERE name = 'run'")
                .orElseThrow();
    }
}

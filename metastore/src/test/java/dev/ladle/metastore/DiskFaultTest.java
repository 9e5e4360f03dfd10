package dev.ladle.metastore;

import static dev.ladle.metastore.NumberedCommits.commit;
import static dev.ladle.metastore.NumberedCommits.copyHome;
import static dev.ladle.metastore.NumberedCommits.databaseIn;
import static dev.ladle.metastore.NumberedCommits.last;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.Eventually;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The H2 metastore on a disk that loses its power or fills up in the middle of a write. */
@Tag("slow")
class DiskFaultTest {
    private static final long SEED = Long.getLong("seed", 20240229);
    private static final int SECTOR = 512;
    private static final String NO_SPACE = "No space left on device";

    @TempDir
    Path home;

    @TempDir
    Path copies;

    private final List<Crash> crashes = new ArrayList<>();
    private volatile int acknowledged;

    @BeforeEach
    void create() {
        try (H2Metastore store = open(home)) {
            commit(store, 1, 5);
        }
        acknowledged = 5;
    }

    @Test
    void aPowerCutAtAnyWriteKeepsWhatWasAcknowledged() throws IOException {
        WatchedDisk.watch(databaseIn(home), new PowerCuts());
        for (int opening = 0; opening < 2; opening++) {
            try (H2Metastore store = open(home)) {
                for (int n = 0; n < 6; n++) {
                    commit(store, acknowledged + 1, acknowledged + 1);
                    acknowledged++;
                }
            }
        }

        assertThat(crashes).hasSizeGreaterThan(24).allSatisfy(DiskFaultTest::goesOnAfter);
    }

    @Test
    void aPowerCutWhileTheFileShrinksLosesNothing() throws IOException {
        try (H2Metastore store = open(home)) {
            store.update(session -> session.execute(
                    "INSERT INTO job_entry SELECT 'purged', x, REPEAT('z', 10000)" + " FROM SYSTEM_RANGE(1, 120)"));
            commit(store, 6, 40);
        }
        acknowledged = 40;
        long before = Files.size(databaseIn(home));
        WatchedDisk.watch(databaseIn(home), new PowerCuts());
        try (H2Metastore store = open(home)) {
            store.update(session -> session.execute("DELETE FROM job_entry WHERE shelf = 'purged'"));
        }

        assertThat(Files.size(databaseIn(home))).isLessThan(before / 2);
        assertThat(crashes).isNotEmpty().allSatisfy(DiskFaultTest::goesOnAfter);
    }

    @Test
    void aDiskThatFillsUpIsNamedAndTheStoreGoesOnOnceThereIsRoom() throws Exception {
        AtomicLong room = new AtomicLong(Files.size(databaseIn(home)));
        WatchedDisk.watch(databaseIn(home), (file, bytes, position) -> {
            if (position + bytes.remaining() > room.get()) {
                file.write(bytes.limit((int) Math.max(0, room.get() - position)), position);
                throw new IOException(NO_SPACE);
            }
        });
        try (H2Metastore store = open(home)) {
            for (int round = 0; round < 5; round++) {
                assertThatThrownBy(() -> {
                            for (int n = 0; n < 1000; n++) {
                                commit(store, acknowledged + 1, acknowledged + 1);
                                acknowledged++;
                            }
                        })
                        .isInstanceOf(MetastoreException.class)
                        .hasMessage("cannot use the metastore in " + home.resolve("metastore")
                                + ": the disk is full. Make room on it, and try again");

                room.addAndGet(300_000);
                assertThat(store.onSnapshots(() -> last(store))).isEqualTo(acknowledged);
                commit(store, acknowledged + 1, acknowledged + 1);
                acknowledged++;
            }
        }
        try (H2Metastore store = open(home)) {
            assertThat(last(store)).isEqualTo(acknowledged);
        }
    }

    @Test
    void noChangeStartsOnADiskThatIsAlreadyFull() throws IOException {
        // Each write to this device fails as on a full disk. The store then deletes the link, which makes room.
        Files.createSymbolicLink(home.resolve("metastore/room"), Path.of("/dev/full"));
        try (H2Metastore store = open(home)) {
            assertThat(last(store)).isEqualTo(5);
            assertThatThrownBy(() -> commit(store, 6, 6))
                    .hasMessageContaining(home.resolve("metastore") + ": the disk is full");
            assertThat(last(store)).isEqualTo(5);

            commit(store, 6, 6);
            assertThat(last(store)).isEqualTo(6);
        }
    }

    @Test
    void spaceIsStillReusedAfterACommitThatWasCutShort() throws IOException {
        AtomicBoolean failing = new AtomicBoolean();
        WatchedDisk.watch(databaseIn(home), (file, bytes, position) -> {
            if (position > 0 && failing.getAndSet(false)) {
                file.write(bytes, position);
                throw new IOException("Input/output error");
            }
        });
        try (H2Metastore store = open(home)) {
            for (int round = 0; round < 8; round++) {
                assertThatThrownBy(() -> store.update(session -> {
                            rewriteOneRow(store);
                            failing.set(true);
                        }))
                        .hasMessageContaining("Input/output error");

                for (int n = 0; n < 60; n++) {
                    rewriteOneRow(store);
                }
                assertThat(Files.size(databaseIn(home))).isLessThan(2_000_000);
            }
        }
    }

    @Test
    void aReaderDoesNotTellOfACommitThatThenFails() throws Exception {
        CompletableFuture<Boolean> writing = new CompletableFuture<>();
        CompletableFuture<Boolean> mayFail = new CompletableFuture<>();
        AtomicBoolean armed = new AtomicBoolean();
        WatchedDisk.watch(databaseIn(home), (file, bytes, position) -> {
            if (armed.getAndSet(false) && writing.complete(true) && mayFail.join()) {
                throw new IOException(NO_SPACE);
            }
        });
        try (H2Metastore store = open(home)) {
            // The reader's connection must stay open, or the reader would wait for that instead.
            store.expectLongUse();
            assertThat(store.onSnapshots(() -> last(store))).isEqualTo(5);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> store.update(session -> {
                NumberedCommits.write(session, 6);
                armed.set(true);
            }));
            writing.join();
            FutureTask<Integer> read = new FutureTask<>(() -> store.onSnapshots(() -> last(store)));
            Thread reader = new Thread(read);
            reader.start();
            Eventually.holds(
                    "the reader waits or is done", () -> read.isDone() || reader.getState() == Thread.State.WAITING);
            mayFail.complete(true);

            assertThatThrownBy(writer::join).hasMessageContaining("the disk is full");
            assertThatThrownBy(read::get).hasMessageContaining("the disk is full");
            assertThat(store.onSnapshots(() -> last(store))).isEqualTo(5);
        }
    }

    private static void rewriteOneRow(Metastore store) {
        store.update(session -> session.execute("MERGE INTO access_token VALUES ('t', '', REPEAT('z', 50000), NOW())"));
    }

    /** Later commits, a closing and another opening would bring to light what a recovery left wrong. */
    private static void goesOnAfter(Crash crash) {
        int kept;
        try (H2Metastore store = open(crash.home())) {
            kept = last(store);
            assertThat(kept).as("%s, seed %d", crash, SEED).isBetween(crash.acknowledged(), crash.acknowledged() + 1);
            commit(store, kept + 1, kept + 25);
        }
        try (H2Metastore store = open(crash.home())) {
            assertThat(last(store)).isEqualTo(kept + 25);
        }
    }

    private static H2Metastore open(Path home) {
        return new H2Metastore(home, Map.of());
    }

    private record Crash(Path home, int acknowledged) {}

    private record Write(ByteBuffer bytes, int position) {}

    /** At each write, makes a home that has what was synced, and some of the sectors that were written since. */
    private final class PowerCuts implements WatchedDisk.Watcher {
        private final Random random = new Random(SEED);
        private final List<Write> unsynced = new ArrayList<>();
        private byte[] synced;

        PowerCuts() throws IOException {
            synced();
        }

        @Override
        public void writing(FileChannel file, ByteBuffer bytes, long position) throws IOException {
            unsynced.add(new Write(ByteBuffer.allocate(bytes.remaining()).put(bytes), (int) position));
            int percentKept = List.of(0, 50, 90, 100).get(random.nextInt(4));
            byte[] disk = synced.clone();
            for (Write write : unsynced) {
                byte[] written = write.bytes().array();
                for (int start = 0; start < written.length; start += SECTOR) {
                    int length = Math.min(SECTOR, written.length - start);
                    int end = write.position() + start + length;
                    if (random.nextInt(100) < percentKept) {
                        disk = end > disk.length ? Arrays.copyOf(disk, end) : disk;
                        System.arraycopy(written, start, disk, end - length, length);
                    }
                }
            }
            Path copy = copyHome(home, copies.resolve("home" + crashes.size()));
            Files.write(databaseIn(copy), disk);
            crashes.add(new Crash(copy, acknowledged));
        }

        @Override
        public void synced() throws IOException {
            synced = Files.readAllBytes(databaseIn(home));
            unsynced.clear();
        }
    }
}

package dev.ladle.metastore;

import static dev.ladle.metastore.NumberedCommits.commit;
import static dev.ladle.metastore.NumberedCommits.copyHome;
import static dev.ladle.metastore.NumberedCommits.databaseIn;
import static dev.ladle.metastore.NumberedCommits.last;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The H2 metastore opens at its last acknowledged commit, or not at all. */
@Tag("slow")
class H2CrashRecoveryTest {
    private static final int COMMITS = 30;
    private static final int BLOCK = 4096;

    @TempDir
    Path home;

    @TempDir
    Path copies;

    private int copiesMade;

    @Test
    void aStoreThatReusesSpaceReopensAtEachCommitThatItAcknowledged() throws IOException {
        List<Path> killed = new ArrayList<>();
        try (H2Metastore store = open(home)) {
            store.update(NumberedCommits::age);
            for (int number = 1; number <= COMMITS; number++) {
                commit(store, number, number);
                killed.add(copyOf(home));
            }
        }

        assertThat(killed).map(H2CrashRecoveryTest::lastIn).isEqualTo(numbersUpTo(COMMITS));
    }

    @Test
    void aChangeWhoseVersionCannotBeRecordedFailsBeforeItCommits() throws IOException {
        try (H2Metastore store = open(home)) {
            commit(store, 1, 1);
        }
        Path version = home.resolve("metastore/ladle.version");
        try (H2Metastore store = open(home)) {
            assertThatThrownBy(() -> store.update(session -> {
                        NumberedCommits.write(session, 2);
                        // A link that leads nowhere cannot be written even by root.
                        assertThatCode(() -> {
                                    Files.delete(version);
                                    Files.createSymbolicLink(version, home.resolve("absent/file"));
                                })
                                .doesNotThrowAnyException();
                    }))
                    .isInstanceOf(MetastoreException.class);
        }
        Files.delete(version);

        assertThat(lastIn(home)).isOne();
    }

    @Test
    void aStoreThatLadle01LeftWhenKilledOpensWhole() throws IOException, SQLException {
        createAsLadle01();
        List<Path> killed = new ArrayList<>();
        try (SqlSession session = openAsLadle01(home)) {
            for (int number = 1; number <= COMMITS; number++) {
                commitAsLadle01(session, number);
                killed.add(copyOf(home));
            }
        }

        assertThat(killed).map(H2CrashRecoveryTest::lastIn).isEqualTo(numbersUpTo(COMMITS));
    }

    @Test
    void commitsThatLadle01LostDoNotDisplaceThoseThatItMadeAfterwards() throws IOException, SQLException {
        createAsLadle01();
        int losses = 0;
        try (SqlSession session = openAsLadle01(home)) {
            for (int number = 1; number <= COMMITS; number++) {
                commitAsLadle01(session, number);
                Path killedOnce = copyOf(home);
                try (SqlSession again = openAsLadle01(killedOnce)) {
                    int kept = again.value(Integer.class, "SELECT COUNT(*) FROM job_entry")
                            .orElseThrow();
                    if (kept < number - 1) {
                        losses++;
                        commitAsLadle01(again, kept + 1);
                        assertThat(lastIn(copyOf(killedOnce))).isEqualTo(kept + 1);
                    }
                }
            }
        }
        assertThat(losses).as("times that H2 by itself lost several commits").isPositive();
    }

    @Test
    void aChunkThatWasBeingMovedToTheEndOfTheFileIsNotLostLater() throws IOException {
        Path killed;
        try (H2Metastore store = open(home)) {
            commit(store, 1, 50);
            killed = copyOf(home);
        }
        byte[] whole = Files.readAllBytes(databaseIn(killed));
        List<MvStoreFormat.Chunk> chunks;
        try (FileChannel file = FileChannel.open(databaseIn(killed))) {
            chunks = MvStoreFormat.scanChunks(file);
        }

        assertThat(chunks).isNotEmpty().allSatisfy(chunk -> {
            Path copy = copyOf(killed);
            byte[] moved = Arrays.copyOfRange(whole, (int) chunk.block() * BLOCK, (int) chunk.endPosition());
            Files.write(databaseIn(copy), moved, APPEND);
            try (H2Metastore store = open(copy)) {
                commit(store, 51, 90);
            }
            assertThat(lastIn(copy)).isEqualTo(90);
        });
    }

    @ParameterizedTest(name = "killed: {0}")
    @ValueSource(booleans = {true, false})
    void aFileThatIsCutShortOrHasABlankBlockIsRefusedOrWhole(boolean killed) throws IOException {
        Path sound;
        try (H2Metastore store = open(home)) {
            store.update(NumberedCommits::age);
            commit(store, 1, 8);
            sound = killed ? copyOf(home) : home;
        }
        byte[] whole = Files.readAllBytes(databaseIn(sound));
        int refused = 0;
        for (int start = 0; start < whole.length; start += BLOCK) {
            byte[] blanked = whole.clone();
            Arrays.fill(blanked, start, start + BLOCK, (byte) 0);
            for (byte[] damaged : List.of(Arrays.copyOf(whole, start), blanked)) {
                Path copy = copyOf(sound);
                Files.write(databaseIn(copy), damaged);
                try {
                    assertThat(lastIn(copy)).as("damaged at %d", start).isEqualTo(8);
                } catch (MetastoreException e) {
                    assertThat(e).hasMessageContaining(copy.toString()).hasMessageContaining("'ladle restore'");
                    assertThatThrownBy(() -> lastIn(copy)).as("the next try").isInstanceOf(MetastoreException.class);
                    refused++;
                }
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void anOlderCopyIsRefusedUntilItIsRestored() throws IOException {
        Path older = copies.resolve("older");
        try (H2Metastore store = open(home)) {
            commit(store, 1, 3);
            store.backUpTo(older);
            commit(store, 4, 4);
        }
        Files.copy(older, databaseIn(home), REPLACE_EXISTING);

        try (H2Metastore store = open(home)) {
            assertThatThrownBy(() -> last(store))
                    .hasMessageContaining("lacks its latest commits")
                    .hasMessageContaining("'ladle restore " + databaseIn(home) + "'");
            assertThat(databaseIn(home)).hasSameBinaryContentAs(older);

            store.restoreFrom(databaseIn(home));
        }
        assertThat(lastIn(home)).isEqualTo(3);
    }

    @Test
    void theFileThatARestoreReplacedIsAnOlderCopyToo() throws IOException {
        Path backup = copies.resolve("backup");
        Path replaced = copies.resolve("replaced");
        try (H2Metastore store = open(home)) {
            store.backUpTo(backup);
            commit(store, 1, 20);
            store.backUpTo(replaced);
            store.restoreFrom(backup);
        }
        Files.copy(replaced, databaseIn(home), REPLACE_EXISTING);

        assertThatThrownBy(() -> lastIn(home)).hasMessageContaining("lacks its latest commits");
    }

    @Test
    void aBackupThatIsCutShortReplacesNothing() throws IOException {
        Path backup = copies.resolve("backup");
        try (H2Metastore store = open(home)) {
            commit(store, 1, 20);
            store.backUpTo(backup);
            byte[] whole = Files.readAllBytes(backup);
            Files.write(backup, Arrays.copyOf(whole, whole.length - BLOCK));

            assertThatThrownBy(() -> store.restoreFrom(backup))
                    .hasMessageContaining(backup + ": the file is cut short or damaged");
            assertThat(last(store)).isEqualTo(20);
        }
    }

    @Test
    void aRestoredFileThatGoesMissingIsNotMadeAnew() throws IOException {
        Path backup = copies.resolve("backup");
        Path other = copies.resolve("other");
        try (H2Metastore store = open(home);
                H2Metastore restored = open(other)) {
            store.backUpTo(backup);
            restored.restoreFrom(backup);
        }
        Files.delete(databaseIn(other));

        assertThatThrownBy(() -> lastIn(other)).hasMessageContaining("is missing");
    }

    @Test
    void aStoreThatNeverPausesStaysSmallAndItsReadersSeeWholeCommits() throws Exception {
        try (H2Metastore store = open(home)) {
            commit(store, 1, 1);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> commit(store, 2, 1000));
            while (!writer.isDone()) {
                assertThat(store.onSnapshots(() -> last(store))).isPositive();
            }
            writer.get();

            // The commits wrote some 30 MB, of which less than 1 MB is still needed.
            assertThat(Files.size(databaseIn(home))).isLessThan(6_000_000);
        }
        assertThat(lastIn(home)).isEqualTo(1000);
    }

    /** Ladle 0.1 had the same tables, and no version file. */
    private void createAsLadle01() throws IOException {
        lastIn(home);
        Files.deleteIfExists(home.resolve("metastore/ladle.version"));
    }

    private static SqlSession openAsLadle01(Path home) throws SQLException {
        SqlSession session = new SqlSession(DriverManager.getConnection(
                "jdbc:h2:file:" + home.resolve("metastore/ladle") + ";WRITE_DELAY=0;TRACE_LEVEL_FILE=0", "", ""));
        NumberedCommits.age(session);
        return session;
    }

    private static void commitAsLadle01(SqlSession session, int number) {
        session.inTransaction(open -> {
            NumberedCommits.write(open, number);
            return true;
        });
    }

    private Path copyOf(Path original) throws IOException {
        return copyHome(original, copies.resolve("home" + copiesMade++));
    }

    private static List<Integer> numbersUpTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    private static int lastIn(Path home) {
        try (H2Metastore store = open(home)) {
            return last(store);
        }
    }

    private static H2Metastore open(Path home) {
        return new H2Metastore(home, Map.of());
    }
}

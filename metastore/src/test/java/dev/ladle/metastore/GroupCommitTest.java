package dev.ladle.metastore;

import static dev.ladle.metastore.SharedStoreTest.count;
import static dev.ladle.metastore.SharedStoreTest.increment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("each-metastore")
class GroupCommitTest {
    @RegisterExtension
    final TestStore stores = new TestStore();

    private final Deque<Runnable> turns = new ArrayDeque<>();
    private final List<CompletableFuture<Integer>> answers = new ArrayList<>();

    @TempDir
    Path home;

    @Test
    void aMemberThatFailsIsUndoneAloneAndNobodyHearsBeforeTheCommit() {
        SingleThreadMetastore store = stores.open(home);
        GroupCommit group = new GroupCommit(
                turns::add,
                work -> {
                    long told =
                            answers.stream().filter(CompletableFuture::isDone).count();
                    store.update(work);
                    assertThat(answers).filteredOn(CompletableFuture::isDone).hasSize((int) told);
                },
                () -> {});
        Function<SqlSession, Integer> failing = session -> {
            next(store);
            return session.execute("INSERT INTO counter VALUES ('run', 0)");
        };

        IntStream.range(0, 4).forEach(n -> answers.add(group.add(n == 1 ? failing : session -> next(store), false)));
        assertThat(turns).hasSize(1);
        takeTurns();

        assertThat(answers.get(1)).isCompletedExceptionally();
        assertThat(Stream.of(0, 2, 3).map(n -> answers.get(n).join())).containsExactly(1, 2, 3);
        assertThat(count(stores.open(home))).isEqualTo(3);
    }

    @Test
    void aMemberThatOverflowsItsStackIsUndoneAloneToo() {
        SingleThreadMetastore store = stores.open(home);
        GroupCommit group = new GroupCommit(turns::add, store::update, () -> {});
        Function<SqlSession, Integer> overflowing = session -> {
            next(store);
            throw new StackOverflowError();
        };

        IntStream.range(0, 3)
                .forEach(n -> answers.add(group.add(n == 1 ? overflowing : session -> next(store), false)));
        takeTurns();

        assertThatThrownBy(answers.get(1)::join).hasCauseInstanceOf(StackOverflowError.class);
        assertThat(Stream.of(0, 2).map(n -> answers.get(n).join())).containsExactly(1, 2);
        assertThat(count(store)).isEqualTo(2);
    }

    @Test
    void aCommitThatFailsFailsEveryMember() {
        SingleThreadMetastore store = stores.open(home);
        GroupCommit group = new GroupCommit(
                turns::add,
                work -> store.update(session -> {
                    work.accept(session);
                    throw new MetastoreException("the disk is full");
                }),
                () -> {});

        IntStream.range(0, 3).forEach(n -> answers.add(group.add(session -> next(store), false)));
        takeTurns();

        assertThat(answers).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(count(store)).isZero();
    }

    @Test
    void manyThreadsLoseNoUpdateAndKeepNoneThatFailed() {
        SingleThreadMetastore store = stores.open(home);
        List<CompletableFuture<Void>> writers = IntStream.range(0, 200)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> store.update(session -> {
                            increment(store);
                            if (n % 20 == 0) {
                                throw new IllegalStateException("stop");
                            }
                        }),
                        work -> new Thread(work).start()))
                .toList();

        assertThat(writers.stream()
                        .filter(writer -> writer.handle((done, failure) -> failure != null)
                                .join()))
                .hasSize(10);
        assertThat(count(store)).isEqualTo(190);
    }

    @Test
    void aSnapshotNeitherWaitsForATransactionNorSeesItNorTakesChanges() throws Exception {
        SingleThreadMetastore store = stores.open(home);
        store.expectLongUse();
        byte[] ciphertext = store.encrypt("text");
        assertThat(store.onSnapshots(() -> count(store))).isZero();
        var begun = new CompletableFuture<Boolean>();
        var release = new CompletableFuture<Boolean>();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> store.update(session -> {
                    increment(store);
                    begun.complete(true);
                    release.orTimeout(1, TimeUnit.MINUTES).join();
                }),
                work -> new Thread(work).start());
        begun.join();

        store.onSnapshots(() -> store.transaction(session -> {
            assertThat(count(store)).isZero();
            release.complete(true);
            writer.join();
            assertThat(count(store)).isZero();
            return assertThat(store.decrypt(ciphertext)).isEqualTo("text");
        }));

        assertThat(store.onSnapshots(() -> count(store))).isOne();
        assertThatThrownBy(() ->
                        store.onSnapshots(() -> store.transaction(session -> session.execute("DELETE FROM counter"))))
                .hasMessageContaining("takes only queries");
    }

    @Test
    void snapshotsKeepNobodyOutAndSeeWhatOthersWrote() throws Exception {
        SingleThreadMetastore reader = stores.open(home);
        SingleThreadMetastore other = stores.open(home);
        assertThat(reader.onSnapshots(() -> count(reader))).isZero();

        increment(other);
        byte[] ciphertext = other.encrypt("theirs");

        assertThat(reader.onSnapshots(() -> count(reader))).isOne();
        assertThat(reader.onSnapshots(() -> reader.decrypt(ciphertext))).isEqualTo("theirs");
    }

    private void takeTurns() {
        while (!turns.isEmpty()) {
            turns.remove().run();
        }
    }

    private static int next(Metastore store) {
        increment(store);
        return count(store);
    }
}

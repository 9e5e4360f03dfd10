package dev.ladle.metastore.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SerialMetastore;
import dev.ladle.metastore.TestStore;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("each-metastore")
class JobStoreTest {
    private static final Instant NOON = Instant.parse("2024-02-29T12:00:00Z");
    private static final JobName PULL = new JobName("", "pull");
    private static final SavedJob JOB =
            new SavedJob(PULL, List.of("import", "--table", "marker-table"), Map.of("a", "b"));

    @TempDir
    Path home;

    @RegisterExtension
    final TestStore stores = new TestStore();

    private SerialMetastore metastore;
    private JobStore store;

    @BeforeEach
    void open() {
        metastore = stores.open(home);
        store = at(NOON);
    }

    private JobStore at(Instant time) {
        return new JobStore(metastore, Clock.fixed(time, ZoneOffset.UTC));
    }

    private static Claim claim(String token, String destination, ProcessId owner) {
        return new Claim(token, destination, Optional.of(PULL.key()), owner, token, Duration.ofMinutes(1));
    }

    private void intend(String token, String id, String destination, String lastValue) {
        CommitRecord begun = new CommitRecord(
                id,
                CommitState.BEGUN,
                "run",
                "node",
                id,
                id,
                destination,
                Optional.of(PULL.key()),
                0,
                "",
                Optional.empty());
        store.commits().put(token, begun, Optional.empty());
        store.commits()
                .intend(token, id, 7, "{}", Optional.of(new CursorValue(Optional.of(lastValue), Optional.of("{}"))));
    }

    private void commit(String id, String run, String destination) {
        store.leases().acquire(claim("writer", destination, ProcessId.current()));
        CommitRecord intended = new CommitRecord(
                id,
                CommitState.INTENDED,
                run,
                "",
                id,
                id,
                destination,
                Optional.of(PULL.key()),
                1,
                "{}",
                Optional.empty());
        store.commits().put("writer", intended, Optional.of(new CursorValue(Optional.of(id), Optional.of("{}"))));
        store.commits().done("writer", id);
        store.commits().tidied("writer", id);
    }

    private List<String> commits() {
        return Stream.of("1", "2", "3", "4", "5")
                .flatMap(id -> store.commits().find(id).stream())
                .map(commit -> commit.id() + commit.detail())
                .toList();
    }

    @Test
    void aPurgeKeepsWhatARerunConsultsAndWhatHiddenRecordsName() {
        RunStore runs = new RunStore(metastore, Clock.systemUTC(), ProcessId.current());
        String kept = runs.newId(RunKind.WORKFLOW);
        runs.create(kept, RunKind.WORKFLOW, "name", "user", Optional.empty(), "{}");
        commit("1", "", "/a");
        commit("2", "purged", "/a");
        commit("3", kept, "/b");
        commit("4", "", "/c");
        commit("5", "", "/c");

        store.purge(NOON);
        assertThat(commits()).containsExactly("1", "2", "3{}", "4{}", "5{}");
        store.purge(NOON.plusSeconds(1));
        assertThat(commits()).containsExactly("2", "3{}", "4{}", "5{}");
        metastore.update(handle -> handle.execute("DELETE FROM run"));
        store.purge(NOON.plusSeconds(1));
        assertThat(commits()).containsExactly("2", "3", "5");
        assertThat(history()).containsExactly("5");
    }

    private List<String> history() {
        return store.cursors().history(PULL.key(), 10).stream()
                .map(move -> move.lastValue().orElseThrow())
                .toList();
    }

    @Test
    void jobsAreKeptByGroupEncryptedAndDeletedWithWhatTheyOwn() {
        assertThat(store.create(JOB, Optional.of("marker-password"))).isTrue();
        assertThat(store.create(JOB, Optional.of("other"))).isFalse();
        assertThat(store.find(PULL)).contains(JOB);
        assertThat(store.find(new JobName("hsql://elsewhere", "pull"))).isEmpty();
        assertThat(store.secrets().find(PULL.key())).contains("marker-password");
        store.cursors().set(PULL.key(), "5");
        List<String> stored = metastore.transaction(
                handle -> handle.select("SELECT content FROM job_entry WHERE shelf IN ('job', 'secret')")
                        .mapTo(String.class)
                        .list());
        assertThat(stored).hasSize(2).noneMatch(content -> content.contains("marker"));

        assertThat(store.delete(PULL)).isTrue();
        assertThat(store.secrets().names()).isEmpty();
        assertThat(store.cursors().all()).isEmpty();
        assertThat(store.delete(PULL)).isFalse();
    }

    @Test
    void aCursorMovesOnceAndOnlyWithItsCommit() {
        store.leases().acquire(claim("a", "out", ProcessId.current()));
        intend("a", "first", "out", "5");
        assertThat(history()).isEmpty();
        store.commits().done("a", "first");
        intend("a", "second", "out", "9");
        store.commits().done("a", "second");
        store.commits().done("a", "first");
        intend("a", "third", "out", "12");
        store.commits().failed("a", "third");
        assertThat(history()).containsExactly("9", "5");
        CommitRecord first = store.commits()
                .lastOfStep("first", "any", Optional.of(PULL.key()))
                .orElseThrow();
        assertThat(store.commits().after("first", PULL.key()))
                .map(CommitRecord::id)
                .containsExactly("second");
        assertThat(store.commits().following(first)).map(CommitRecord::id).containsExactly("second", "third");
        assertThat(store.commits().ofRun("run")).map(CommitRecord::id).containsExactly("first", "second");
        store.commits().tidied("a", "second");
        assertThat(store.commits().untidy()).map(CommitRecord::id).containsExactly("first", "third");
        assertThat(store.cursors().all()).map(CursorMove::destination).containsExactly(Optional.of("out"));
        assertThatThrownBy(() -> store.commits().done("a", "third")).hasMessageContaining("cannot become DONE");
    }

    @Test
    void aLeaseIsTakenOverOnlyOnceItHasExpiredAndThenFencesItsOwner() {
        Claim first = claim("a", "out", ProcessId.current());
        Claim second = claim("b", "elsewhere", ProcessId.current());
        assertThat(store.leases().acquire(first)).isEmpty();
        intend("a", "commit", "out", "5");
        assertThat(at(NOON.plusSeconds(59)).leases().renew(first)).isTrue();
        assertThat(at(NOON.plusSeconds(118)).leases().acquire(second)).isPresent();

        assertThat(at(NOON.plusSeconds(120)).leases().acquire(second)).isEmpty();
        assertThat(store.leases().renew(first)).isFalse();
        assertThatThrownBy(() -> store.commits().done("a", "commit")).hasMessageContaining("another took over");
        Claim third = new Claim("c", "out", Optional.empty(), ProcessId.current(), "", Duration.ofMinutes(1));
        assertThat(store.leases().acquire(third))
                .as("the destination of the commit that b must settle")
                .isPresent();
    }

    @Test
    void aDeadOwnerOnThisMachineIsNotWaitedForButOneElsewhereIs() {
        ProcessId self = ProcessId.current();
        store.leases().acquire(claim("a", "out", new ProcessId(self.host(), self.pid(), "earlier")));
        assertThat(store.leases().acquire(claim("b", "out", new ProcessId("elsewhere", 1, "any"))))
                .isEmpty();
        assertThat(store.leases().acquire(claim("c", "out", self))).contains("b (process 1 on elsewhere)");
    }

    @Test
    void aCursorIsNotSetUnderAnOpenCommit() {
        store.leases().acquire(claim("a", "out", ProcessId.current()));
        intend("a", "open", "out", "5");
        store.leases().release("a");
        assertThatThrownBy(() -> store.cursors().set(PULL.key(), "1")).hasMessageContaining("unfinished commit open");
    }

    @Test
    void aRehearsalGetsCopiesAndKeepsItsOwnProgress(@TempDir Path root) {
        store.create(JOB, Optional.of("secret"));
        store.cursors().set(PULL.key(), "5");
        try (H2Metastore other = new H2Metastore(root, Map.of())) {
            JobStore rehearsal = new JobStore(other, Clock.systemUTC());
            store.copyTo(rehearsal);
            rehearsal.cursors().set(PULL.key(), "9");
            store.copyTo(rehearsal);
            assertThat(rehearsal.find(PULL)).contains(JOB);
            assertThat(rehearsal.secrets().find(PULL.key())).contains("secret");
            assertThat(rehearsal.cursors().history(PULL.key(), 10))
                    .map(move -> move.lastValue().orElseThrow())
                    .containsExactly("9", "5");
        }
        assertThat(history()).containsExactly("5");
    }
}

package dev.ladle.metastore.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.TestStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("each-metastore")
class RunStoreTest {
    private static final Instant NOW = Instant.parse("2024-11-03T06:30:00Z");
    private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);

    @TempDir
    Path home;

    @RegisterExtension
    final TestStore stores = new TestStore();

    private SingleThreadMetastore metastore;
    private RunStore runs;

    @BeforeEach
    void open() {
        metastore = stores.open(home);
        runs = new RunStore(metastore, CLOCK, ProcessId.current());
    }

    @Test
    void aRunIsFoundByIdOrNumberAndListedNewestFirst() {
        Run first = create(runs, Optional.empty());
        Run second = create(runs, Optional.empty());
        runs.end(first.id(), RunStatus.KILLED, Optional.of("why"));

        assertThat(first.id()).isEqualTo("0000001-241103063000000-ladle-W");
        assertThat(runs.get("2")).isEqualTo(second);
        assertThat(second.started()).isEqualTo(NOW);
        assertThat(runs.definition(first.id())).isEqualTo("definition");
        assertThat(runs.list(RunFilter.newest(9))).extracting(Run::id).containsExactly(second.id(), first.id());
        assertThat(runs.list(new RunFilter(Optional.of(RunStatus.KILLED), Optional.of("name"), 9)))
                .extracting(Run::error)
                .containsExactly(Optional.of("why"));
    }

    @Test
    void onlyADeadOwnersRunIsTakenOverAndThatOwnerIsFenced() {
        ProcessId self = ProcessId.current();
        RunStore earlier = new RunStore(metastore, CLOCK, new ProcessId(self.host(), self.pid(), "earlier"));
        Run orphan = create(earlier, Optional.empty());

        assertThat(runs.claim(orphan.id())).isTrue();
        assertThat(earlier.claim(orphan.id())).isFalse();
        assertThatThrownBy(() -> earlier.end(orphan.id(), RunStatus.SUCCEEDED, Optional.empty()))
                .hasMessageContaining("taken over");
    }

    @Test
    void suspendingReachesChildrenAndPurgingTakesThemAlong() {
        Run parent = create(runs, Optional.empty());
        Run child = create(runs, Optional.of(parent.id()));
        runs.setSuspended(parent.id(), true);
        assertThat(runs.get(child.id()).status()).isEqualTo(RunStatus.SUSPENDED);

        runs.end(child.id(), RunStatus.KILLED, Optional.empty());
        new NodeAttemptStore(metastore)
                .add(child.id(), new NodeAttempt(0, "a", "fs", 1, 0, false, NOW, Optional.empty(), Optional.empty()));
        new CoordinatorInstanceStore(metastore, parent.id()).add(CoordinatorInstance.first(1, NOW, NOW));
        assertThat(purge(NOW.plusSeconds(1))).isEmpty();
        runs.end(parent.id(), RunStatus.KILLED, Optional.empty());
        assertThat(purge(NOW)).isEmpty();
        assertThat(purge(NOW.plusSeconds(1))).containsExactly(parent.id(), child.id());
        assertThat(runs.list(RunFilter.newest(9))).isEmpty();
        assertThat(new NodeAttemptStore(metastore).of(child.id())).isEmpty();
        assertThat(new CoordinatorInstanceStore(metastore, parent.id()).history())
                .isEmpty();
    }

    @Test
    void aRerunDeepBelowAnOldRunKeepsItFromThePurge() {
        Run top = create(runs, Optional.empty());
        Run middle = create(runs, Optional.of(top.id()));
        Run bottom = create(runs, Optional.of(middle.id()));
        List.of(bottom, middle, top).forEach(run -> runs.end(run.id(), RunStatus.KILLED, Optional.empty()));
        RunStore later = new RunStore(metastore, Clock.fixed(NOW.plusSeconds(9), ZoneOffset.UTC), ProcessId.current());

        later.reopen(bottom.id());
        assertThat(purge(NOW.plusSeconds(1))).isEmpty();
        later.end(bottom.id(), RunStatus.SUCCEEDED, Optional.empty());
        assertThat(purge(NOW.plusSeconds(1))).isEmpty();

        assertThat(purge(NOW.plusSeconds(10))).containsExactly(top.id(), middle.id(), bottom.id());
    }

    @Test
    void anAttemptThatHasEndedCannotChange() {
        String id = create(runs, Optional.empty()).id();
        NodeAttemptStore attempts = new NodeAttemptStore(metastore);
        NodeAttempt running = new NodeAttempt(0, "a", "sqoop", 1, 0, false, NOW, Optional.empty(), Optional.empty());
        NodeAttempt ended = running.endedWith(AttemptOutcome.ok(NOW, Optional.of("end"), Optional.of("data")));
        attempts.add(id, running);
        attempts.change(id, ended);

        assertThatThrownBy(() -> attempts.change(id, running)).isInstanceOf(MetastoreException.class);
        assertThat(attempts.of(id)).containsExactly(ended);
    }

    @Test
    void aMissIsRecordedOnce() {
        String id = create(runs, Optional.empty()).id();
        SlaMissStore slas = new SlaMissStore(metastore);
        SlaMiss miss = new SlaMiss("a", SlaMiss.Event.END_MISS, NOW);

        assertThat(List.of(slas.record(id, miss), slas.record(id, miss))).containsExactly(true, false);
        assertThat(slas.of(id)).containsExactly(miss);
    }

    private static Run create(RunStore store, Optional<String> parent) {
        return store.create(store.newId(RunKind.WORKFLOW), RunKind.WORKFLOW, "name", "user", parent, "definition");
    }

    private List<String> purge(Instant before) {
        List<String> deleted = new ArrayList<>();
        assertThat(new RunPurge(metastore, before).run(deleted::add)).isEqualTo(deleted.size());
        return deleted;
    }
}

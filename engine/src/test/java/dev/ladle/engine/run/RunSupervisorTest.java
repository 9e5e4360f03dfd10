package dev.ladle.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.runs.RunChangeNotices;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunSupervisorTest {
    @TempDir
    Path home;

    @Test
    void aRingWakesOnlyThoseWhoWaitForItsRun() {
        try (H2Metastore here = open();
                H2Metastore there = open();
                RunSupervisor.RunChangeNotifier notifier =
                        new RunSupervisor.RunChangeNotifier(new RunChangeNotices(here))) {
            RunStore runs = runs(there);
            WakeUpSignal meant = new WakeUpSignal();
            WakeUpSignal other = new WakeUpSignal();
            String id = create(runs);
            notifier.add(meant, id);
            notifier.add(other, create(runs));

            new RunChangeNotices(there).post(List.of(id));

            assertThat(meant.await(Duration.ofMinutes(1)))
                    .as("slept through the ring")
                    .isFalse();
            assertThat(other.await(Duration.ZERO)).as("slept on").isTrue();
        }
    }

    @Test
    void theDoorbellStillWorksAfterAnError() {
        RunChangeNotices notices = mock(RunChangeNotices.class);
        when(notices.lastPost()).thenThrow(new OutOfMemoryError()).thenReturn("posted");
        when(notices.after(0)).thenReturn(List.of(new RunChangeNotices.Notice(1, "run")));
        try (RunSupervisor.RunChangeNotifier notifier = new RunSupervisor.RunChangeNotifier(notices)) {
            WakeUpSignal sleeper = new WakeUpSignal();
            notifier.add(sleeper, "run");

            assertThat(sleeper.await(Duration.ofMinutes(1)))
                    .as("slept through the ring")
                    .isFalse();
        }
    }

    @Test
    void aChangeAndItsAuditEntryAreStoredTogetherOrNotAtAll() {
        try (H2Metastore store = open()) {
            RunStore runs = runs(store);
            String id = create(runs);
            AuditedChange kill = new AuditedChange(store, Clock.systemUTC(), "deploy", "kill", "");
            try (RunSupervisor supervisor = new RunSupervisor(new RunChangeNotices(store), runs, kind -> {
                throw new AssertionError();
            })) {
                store.update(handle ->
                        handle.execute("ALTER TABLE audit ADD CONSTRAINT unwritable CHECK (action <> 'kill')"));
                assertThatThrownBy(() -> supervisor.requestKill(id, kill)).isInstanceOf(MetastoreException.class);
                assertThat(runs.get(id).killRequested()).isFalse();

                store.update(handle -> handle.execute("ALTER TABLE audit DROP CONSTRAINT unwritable"));
                assertThat(supervisor.requestKill(id, kill).killRequested()).isTrue();
                runs.end(id, RunStatus.KILLED, Optional.empty());
                assertThatThrownBy(() -> supervisor.requestKill(id, kill)).hasMessageContaining("has already ended");
            }
            assertThat(new AuditStore(store).newest(9))
                    .extracting(AuditEntry::subject)
                    .containsExactly(id);
        }
    }

    private H2Metastore open() {
        return new H2Metastore(home, Map.of());
    }

    private static RunStore runs(H2Metastore store) {
        return new RunStore(store, Clock.systemUTC(), ProcessId.current());
    }

    private static String create(RunStore runs) {
        return runs.create(runs.newId(RunKind.WORKFLOW), RunKind.WORKFLOW, "w", "etl", Optional.empty(), "")
                .id();
    }
}

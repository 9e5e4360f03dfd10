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
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunChangeNotifier;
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
    void aChangeWakesOnlyThoseWhoWaitForItsRun() {
        try (H2Metastore here = open();
                H2Metastore there = open();
                RunSupervisor supervisor = supervisor(new RunChangeNotifier(here), runs(here))) {
            RunStore runs = runs(there);
            String id = create(runs);
            WakeUpSignal meant = supervisor.enter(id);
            WakeUpSignal other = supervisor.enter(create(runs));

            new RunChangeNotifier(there).post(List.of(id));

            List<Boolean> sleptOn = List.of(meant.await(Duration.ofMinutes(1)), other.await(Duration.ZERO));
            List.of(meant, other).forEach(supervisor::leave);
            assertThat(sleptOn).containsExactly(false, true);
        }
    }

    @Test
    void changeNotificationStillWorksAfterAnError() {
        RunChangeNotifier notices = mock(RunChangeNotifier.class);
        when(notices.lastPost()).thenThrow(new OutOfMemoryError()).thenReturn("posted");
        when(notices.after(0)).thenReturn(List.of(new RunChangeNotifier.Notice(1, "run")));
        try (RunSupervisor supervisor = supervisor(notices, mock(RunStore.class))) {
            WakeUpSignal sleeper = supervisor.enter("run");

            boolean sleptOn = sleeper.await(Duration.ofMinutes(1));
            supervisor.leave(sleeper);
            assertThat(sleptOn).isFalse();
        }
    }

    @Test
    void aChangeAndItsAuditEntryAreStoredTogetherOrNotAtAll() {
        try (H2Metastore store = open()) {
            RunStore runs = runs(store);
            String id = create(runs);
            RunChangeAuditEntry kill = new RunChangeAuditEntry(store, Clock.systemUTC(), "deploy", "kill", "");
            try (RunSupervisor supervisor = supervisor(new RunChangeNotifier(store), runs)) {
                store.update(session ->
                        session.execute("ALTER TABLE audit ADD CONSTRAINT unwritable CHECK (action <> 'kill')"));
                assertThatThrownBy(() -> supervisor.requestKill(id, kill)).isInstanceOf(MetastoreException.class);
                assertThat(runs.get(id).killRequested()).isFalse();

                store.update(session -> session.execute("ALTER TABLE audit DROP CONSTRAINT unwritable"));
                assertThat(supervisor.requestKill(id, kill).killRequested()).isTrue();
                runs.end(id, RunStatus.KILLED, Optional.empty());
                assertThatThrownBy(() -> supervisor.requestKill(id, kill)).hasMessageContaining("has already ended");
            }
            assertThat(new AuditStore(store).newest(9))
                    .extracting(AuditEntry::subject)
                    .containsExactly(id);
        }
    }

    @Test
    void aStopWaitsForARunWhoseThreadHasYetToBegin() {
        try (H2Metastore store = open()) {
            RunStore runs = runs(store);
            RunSupervisor supervisor =
                    new RunSupervisor(new RunChangeNotifier(store), runs, kind -> mock(RunDriver.class));
            AsyncRunController server = new AsyncRunController(store, runs, supervisor, RunListener.SILENT);
            RunChangeAuditEntry audit = new RunChangeAuditEntry(store, Clock.systemUTC(), "etl", "run", "");

            // The lock holds the run's thread back until someone waits for it.
            synchronized (supervisor) {
                String early = server.serve(() -> runs.get(create(runs)), audit).id();
                server.close();
                supervisor.close();
                String late = server.serve(() -> runs.get(create(runs)), audit).id();

                assertThat(runs.servedAndAbandoned()).map(Run::id).containsExactlyInAnyOrder(early, late);
            }
        }
    }

    private static RunSupervisor supervisor(RunChangeNotifier notices, RunStore runs) {
        return new RunSupervisor(notices, runs, kind -> {
            throw new AssertionError();
        });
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

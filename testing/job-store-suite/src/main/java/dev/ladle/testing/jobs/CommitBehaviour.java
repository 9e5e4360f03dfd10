package dev.ladle.testing.jobs;

import static dev.ladle.testing.jobs.Steps.AT_NOON;
import static dev.ladle.testing.jobs.Steps.NOON;
import static dev.ladle.testing.jobs.Steps.PULL;
import static dev.ladle.testing.jobs.Steps.begun;
import static dev.ladle.testing.jobs.Steps.claim;
import static dev.ladle.testing.jobs.Steps.commit;
import static dev.ladle.testing.jobs.Steps.history;
import static dev.ladle.testing.jobs.Steps.intend;
import static dev.ladle.testing.jobs.Steps.remaining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.metastore.jobs.CursorValue;
import dev.ladle.metastore.jobs.JobEvent;
import dev.ladle.metastore.jobs.JobEventQueue;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.NamedIncrementalCursor;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Commits and the cursors that they move. */
interface CommitBehaviour extends Bench {

    @Test
    default void aCursorMovesOnceAndOnlyWithItsCommit() {
        CommitStore commits = store().commits();
        store().leases().acquire(claim("a", "out"));
        intend(store(), "a", begun("first", "monday", "out"), "5");
        assertThat(history(store())).isEmpty();
        commits.done("a", "first");
        intend(store(), "a", begun("second", "tuesday", "out"), "9");
        commits.done("a", "second");
        commits.done("a", "first");
        intend(store(), "a", begun("third", "tuesday", "out"), "12");
        commits.failed("a", "third");

        assertThat(history(store())).containsExactly("9", "5");
        CommitRecord first = commits.lastOfStep("monday/node", "any", Optional.of(PULL.key()))
                .orElseThrow();
        assertThat(commits.after("first", PULL.key())).map(CommitRecord::id).containsExactly("second");
        assertThat(commits.following(first)).map(CommitRecord::id).containsExactly("second", "third");
        assertThat(commits.ofRun("tuesday")).map(CommitRecord::id).containsExactly("second");
        commits.cleanedUp("a", "second");
        assertThat(commits.pendingCleanup()).map(CommitRecord::id).containsExactly("first", "third");
        assertThat(store().cursors().all())
                .containsExactly(new CursorMove(
                        PULL.key(),
                        Optional.of("9"),
                        NOON,
                        Optional.of("second"),
                        Optional.of("tuesday"),
                        Optional.of("out"),
                        7));
        assertThatThrownBy(() -> commits.done("a", "third")).hasMessageContaining("cannot become DONE");
    }

    /** An export on a cluster may have to record its intent before it has counted its records. */
    @Test
    default void aSecondIntentReplacesTheNumberOfRows() {
        CommitStore commits = store().commits();
        store().leases().acquire(claim("a", "out"));
        intend(store(), "a", begun("commit", "run", "out"), "5");

        commits.intend("a", "commit", 300, "", Optional.empty());
        commits.done("a", "commit");

        assertThat(commits.find("commit").map(CommitRecord::rows)).contains(300L);
    }

    @Test
    default void afterATimeoutTheCommitAndItsCursorAgreeAndRepeatingMovesNothing() {
        store().leases().acquire(claim("a", "out"));
        intend(store(), "a", begun("commit", "run", "out"), "5");
        JobStore unlucky = backend().losingReply(AT_NOON);

        assertThatThrownBy(() -> unlucky.commits().done("a", "commit")).isInstanceOf(MetastoreException.class);

        assertThat(store().commits().find("commit").map(CommitRecord::state)).contains(CommitState.DONE);
        assertThat(history(store())).containsExactly("5");
        store().commits().done("a", "commit");
        assertThat(history(store())).containsExactly("5");
    }

    @Test
    default void anEventThatItsSubscriberMissedGoesToTheNextProcess() {
        JobStore first = store();
        first.events().subscribe(subscriber(event -> {
            throw new MetastoreException("the metastore is away");
        }));
        first.leases().acquire(claim("a", "out"));
        intend(first, "a", begun("open", "run", "out"), "5");
        first.commits().unknown("a", "open", "no reply");

        List<JobEvent> heard = new ArrayList<>();
        JobStore next = inAnotherProcess();
        next.events().subscribe(subscriber(heard::add));
        next.events().relay();
        next.events().relay();
        assertThat(heard).map(JobEvent::message).containsExactly(Optional.of("no reply"));
    }

    private static JobEventQueue.Subscriber subscriber(Consumer<JobEvent> events) {
        return new JobEventQueue.Subscriber() {
            @Override
            public void accept(JobEvent event) {
                events.accept(event);
            }

            @Override
            public void afterChange() {}
        };
    }

    @Test
    default void anUnknownCommitHoldsItsCursorUntilItIsResolved() {
        store().leases().acquire(claim("a", "out"));
        intend(store(), "a", begun("open", "run", "out"), "5");
        assertThat(store().commits().resolve("open", true)).isFalse();
        store().commits().unknown("a", "open", "no reply");
        store().commits().cleanedUp("a", "open");
        store().leases().release("a");

        assertThat(store().commits().unknown()).map(CommitRecord::reason).containsExactly(Optional.of("no reply"));
        assertThatThrownBy(() -> store().cursors().set(PULL.key(), "1")).hasMessageContaining("unfinished commit open");
        assertThatThrownBy(() -> store().delete(PULL)).hasMessageContaining("unfinished commit open");
        assertThat(store().commits().resolve("open", true)).isTrue();
        assertThat(history(store())).containsExactly("5");
    }

    @Test
    default void aCursorThatRemembersManyRowsIsKeptWhole() {
        CursorValue large = new CursorValue(Optional.of("5"), Optional.of("\"0123456789abcdef\",".repeat(100_000)));
        store().leases().acquire(claim("a", "out"));
        store().commits().put("a", begun("commit", "run", "out"), Optional.empty());
        store().commits().intend("a", "commit", 1, large.state().orElseThrow(), Optional.of(large));
        store().commits().done("a", "commit");

        assertThat(store().cursors()
                        .find(PULL.key())
                        .map(NamedIncrementalCursor::value)
                        .equals(Optional.of(large)))
                .isTrue();
    }

    @Test
    default void aPurgeKeepsWhatARerunConsultsAndWhatHiddenRecordsName() {
        RunStore runs = new RunStore(backend().runs(), AT_NOON, ProcessId.current());
        String kept = runs.newId(RunKind.WORKFLOW);
        runs.create(kept, RunKind.WORKFLOW, "name", "user", Optional.empty(), "{}");
        commit(store(), "1", "", "/a");
        commit(store(), "2", "purged", "/a");
        commit(store(), "3", kept, "/b");
        commit(store(), "4", "", "/c");
        commit(store(), "5", "", "/c");

        store().purge(NOON);
        assertThat(remaining(store(), "1", "2", "3", "4", "5")).containsExactly("1", "2{}", "3{}", "4{}", "5{}");
        store().purge(NOON.plusSeconds(1));
        assertThat(remaining(store(), "1", "2", "3", "4", "5")).containsExactly("2", "3{}", "4{}", "5{}");
        backend().runs().update(session -> session.execute("DELETE FROM run"));
        store().purge(NOON.plusSeconds(1));
        assertThat(remaining(store(), "1", "2", "3", "4", "5")).containsExactly("2", "3", "5{}");
        assertThat(history(store())).containsExactly("5");
    }
}

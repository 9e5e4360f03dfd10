package dev.ladle.testing.jobs;

import static dev.ladle.testing.jobs.Steps.NOON;
import static dev.ladle.testing.jobs.Steps.PULL;
import static dev.ladle.testing.jobs.Steps.begun;
import static dev.ladle.testing.jobs.Steps.claim;
import static dev.ladle.testing.jobs.Steps.history;
import static dev.ladle.testing.jobs.Steps.intend;
import static dev.ladle.testing.jobs.Steps.together;
import static dev.ladle.testing.jobs.Steps.withoutCursor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.jobs.LeaseRequest;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** One writer at a time. */
interface LeaseBehaviour extends Bench {

    @Test
    default void aLeaseIsTakenOverOnlyOnceItHasExpiredAndThenFencesItsOwner() {
        LeaseRequest first = claim("a", "out");
        LeaseRequest second = claim("b", "elsewhere");
        assertThat(store().leases().acquire(first)).isEmpty();
        intend(store(), "a", begun("commit", "run", "out"), "5");
        pass(Duration.ofMinutes(50));
        assertThat(store().leases().renew(first)).isTrue();
        pass(Duration.ofMinutes(50));
        assertThat(store().leases().acquire(second)).isPresent();

        pass(Duration.ofMinutes(11));
        assertThat(store().leases().acquire(second)).isEmpty();
        assertThat(store().leases().renew(first)).isFalse();
        assertThatThrownBy(() -> store().commits().done("a", "commit")).hasMessageContaining("another took over");
        assertThat(history(store())).isEmpty();
        assertThat(store().leases().acquire(withoutCursor("c", "out")))
                .as("the destination of the commit that b must settle")
                .isPresent();
    }

    @Test
    default void hostsWhoseClocksDisagreeAgreeOnWhenALeaseExpires() {
        JobStore behind = at(NOON.minus(Duration.ofDays(2)));
        JobStore ahead = at(NOON.plus(Duration.ofDays(2)));
        behind.leases().acquire(claim("a", "out"));
        assertThat(ahead.leases().acquire(claim("b", "out"))).isPresent();
        assertThatThrownBy(() -> ahead.cursors().set(PULL.key(), "1")).hasMessageContaining("in use by a");

        assertThat(ahead.leases().renew(claim("a", "out"))).isTrue();
        pass(Duration.ofMinutes(61));
        assertThat(behind.leases().acquire(claim("b", "out"))).isEmpty();
    }

    @Test
    default void ofProcessesThatClaimOneCursorTogetherOneGetsIt() {
        List<JobStore> processes = List.of(store(), inAnotherProcess(), inAnotherProcess());
        for (int round = 0; round < 5; round++) {
            List<Boolean> granted = together(
                    3,
                    i -> processes
                            .get(i)
                            .leases()
                            .acquire(claim("t" + i, "out" + i))
                            .isEmpty());

            assertThat(granted).containsOnlyOnce(true);
            store().leases().release("t" + granted.indexOf(true));
        }
    }

    @Test
    default void aDeadOwnerOnThisMachineIsNotWaitedForButOneElsewhereIs() {
        ProcessId self = ProcessId.current();
        store().leases().acquire(claim("a", "out", new ProcessId(self.host(), self.pid(), "earlier")));
        assertThat(store().leases().acquire(claim("b", "out", new ProcessId("elsewhere", 1, "any"))))
                .isEmpty();
        assertThat(store().leases().acquire(claim("c", "out"))).contains("b (process 1 on elsewhere)");
    }

    @Test
    default void aDirectoryIsOneWithThoseInsideItButNotWithItsNeighbours() {
        store().leases().acquire(claim("a", "file:/data/day"));
        intend(store(), "a", begun("commit", "run", "file:/data/day"), "5");

        for (String nested : List.of("file:/", "file:/data", "file:/data/day", "file:/data/day/hour")) {
            assertThat(store().leases().acquire(withoutCursor("b", nested)))
                    .as(nested)
                    .isPresent();
            assertThat(store().commits().pendingCleanup(withoutCursor("b", nested)))
                    .map(CommitRecord::id)
                    .containsExactly("commit");
        }
        assertThat(store().leases().acquire(withoutCursor("b", "file:/data/day2")))
                .isEmpty();
        assertThat(store().commits().pendingCleanup(withoutCursor("b", "file:/data/day2")))
                .isEmpty();
    }

    @Test
    default void settingACursorWaitsForALiveLeaseAndEndsAnExpiredOne() {
        store().leases().acquire(claim("a", "out"));
        assertThatThrownBy(() -> store().cursors().set(PULL.key(), "1")).hasMessageContaining("in use by a");

        pass(Duration.ofMinutes(61));
        store().cursors().set(PULL.key(), "1");
        assertThat(store().leases().renew(claim("a", "out"))).isFalse();
    }

    @Test
    default void anExpiredLeaseThatNobodyWantsLastsADay() {
        LeaseRequest idle = claim("a", "out");
        store().leases().acquire(idle);
        pass(Duration.ofHours(24));
        store().leases().acquire(withoutCursor("b", "other"));
        assertThat(store().leases().renew(idle)).isTrue();

        pass(Duration.ofHours(26));
        assertThat(store().leases().acquire(withoutCursor("b", "other"))).isEmpty();
        assertThat(store().leases().renew(idle)).isFalse();
    }

    /** A test cannot set the storage's clock forward, so it sets each lease's expiry back. */
    private void pass(Duration time) {
        KeyValueNamespace namespace = new KeyValueNamespace("lease", true);
        String earlier = Pattern.compile("(?<=\"expires\":)\\d+")
                .matcher(storage().get(namespace, "all").orElseThrow())
                .replaceAll(expiry -> Long.toString(Long.parseLong(expiry.group()) - time.toMillis()));
        storage().put(namespace, "all", earlier);
    }
}

package dev.ladle.metastore.jobs;

import java.util.Optional;

/**
 * A commit as it is stored.
 *
 * @param home see {@link HomeIdentity}
 * @param number its place among all commits of the store
 * @param runGone tells the other homes of a shared store that the commit's own home has purged its run
 */
record CommitEntry(
        String home,
        String id,
        long number,
        CommitState state,
        String run,
        String node,
        String step,
        String pass,
        String destination,
        Optional<String> cursor,
        long rows,
        String detail,
        Optional<String> reason,
        Optional<Boolean> runGone) {
    CommitEntry withState(CommitState next, Optional<String> why) {
        return new CommitEntry(
                home, id, number, next, run, node, step, pass, destination, cursor, rows, detail, why, runGone);
    }

    CommitEntry withDetail(long count, String json) {
        return new CommitEntry(
                home, id, number, state, run, node, step, pass, destination, cursor, count, json, reason, runGone);
    }

    CommitEntry withoutRun() {
        return new CommitEntry(
                home,
                id,
                number,
                state,
                run,
                node,
                step,
                pass,
                destination,
                cursor,
                rows,
                detail,
                reason,
                Optional.of(true));
    }
}

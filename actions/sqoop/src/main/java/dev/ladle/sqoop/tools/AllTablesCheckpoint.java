package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * Gives an {@code import-all-tables} outside a workflow what the engine gives an action: an idempotency key that stays
 * the same until the command has succeeded. The commit log keeps it as the detail of a commit that stands for the
 * source and destination.
 */
record AllTablesCheckpoint(Workplace workplace, Lease lease, String key) implements AutoCloseable {
    private static final String FINISHED = "";

    /** A command that comes later than this is the next night's run and no retry, so it must read all tables again. */
    private static final Duration LONGEST_RETRY = Duration.ofHours(18);

    /** Takes over the key of an unfinished command with this source and destination, or makes a new one. */
    static AllTablesCheckpoint open(Workplace workplace, String source, String destination) {
        String subject = "import-all-tables " + RowFingerprinter.of(source + "\n" + destination);
        CommitLog log = withKey(workplace, subject).log();
        Lease lease = log.lease(subject, Optional.empty());
        try {
            Instant now = workplace.clock().instant();
            Optional<String> unfinished = log.lastOfStep(subject, Optional.empty())
                    .map(CommitRecord::detail)
                    .filter(detail -> !detail.equals(FINISHED)
                            && begun(detail).plus(LONGEST_RETRY).isAfter(now));
            AllTablesCheckpoint opened = new AllTablesCheckpoint(
                    workplace, lease, unfinished.orElse(now.toEpochMilli() + " " + UUID.randomUUID()));
            if (unfinished.isPresent()) {
                Monitor monitor = workplace.monitor();
                monitor.info(
                        "The last import of these tables did not finish. Those that arrived are kept as they are.");
            } else {
                opened.store(opened.key);
            }
            return opened;
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    TransferEnvironment environment() {
        return withKey(workplace, key);
    }

    /** The next command starts anew. */
    void finish() {
        store(FINISHED);
    }

    @Override
    public void close() {
        lease.close();
    }

    private void store(String detail) {
        IdempotentJobStoreChange.record(workplace, lease, detail, () -> {});
    }

    private static Instant begun(String key) {
        return Instant.ofEpochMilli(Long.parseLong(key.substring(0, key.indexOf(' '))));
    }

    private static TransferEnvironment withKey(Workplace workplace, String key) {
        return TransferEnvironment.of(workplace, new Origin("", "", key, key));
    }
}

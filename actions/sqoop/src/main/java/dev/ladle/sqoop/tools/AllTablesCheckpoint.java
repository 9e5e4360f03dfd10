package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.Fingerprinter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * Gives an {@code import-all-tables} outside a workflow what the engine gives an action: a pass that stays the same until
 * the command has succeeded. The commit log keeps it as the detail of a commit that stands for the source and destination.
 */
final class AllTablesCheckpoint implements AutoCloseable {
    private static final String FINISHED = "";

    /** A command that comes later than this is the next night's, and must not leave the tables as the last one read them. */
    private static final Duration LONGEST_RETRY = Duration.ofHours(18);

    private final Workplace workplace;
    private final Lease lease;
    private final String pass;

    private AllTablesCheckpoint(Workplace workplace, Lease lease, String pass) {
        this.workplace = workplace;
        this.lease = lease;
        this.pass = pass;
    }

    /** Continues the pass of an unfinished command with this source and destination, or begins a new one. */
    static AllTablesCheckpoint open(Workplace workplace, String source, String destination) {
        String subject = "import-all-tables " + Fingerprinter.of(source + "\n" + destination);
        CommitLog log = inPass(workplace, subject).log();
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
                workplace
                        .monitor()
                        .info(
                                "The last import of these tables did not finish. Those that arrived are kept as they are.");
            } else {
                opened.store(opened.pass);
            }
            return opened;
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    Transfers transfers() {
        return inPass(workplace, pass);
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
        IdempotentChange.record(workplace, lease, detail, () -> {});
    }

    private static Instant begun(String pass) {
        return Instant.ofEpochMilli(Long.parseLong(pass.substring(0, pass.indexOf(' '))));
    }

    private static Transfers inPass(Workplace workplace, String pass) {
        return new Transfers(workplace, Optional.of(new Origin("", "", pass, pass)));
    }
}

package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The exports and copies whose process died before it cleaned up. The next load of their table settles them too. */
public record AbandonedExportRegistry(TransferEnvironment environment) {

    /** Whether the database may keep the commit's transaction, with its row locks, after its session has ended. */
    public static boolean mayHoldLocks(String destination) {
        return Database.dialectOf(destination, AbandonedExportRegistry.class.getClassLoader())
                .writing()
                .keepsPreparedTransactions();
    }

    /** Their ids, oldest first. */
    public List<String> list() {
        return environment.log().pendingBelow("jdbc:").stream()
                .filter(this::isAbandoned)
                .map(CommitRecord::id)
                .toList();
    }

    /** Asks the database what became of one, unless a person has said so, and ends its transaction accordingly. */
    public void settle(String id, ConnectionOptions connection) throws IOException {
        CommitRecord commit = environment.log().find(id).orElseThrow();
        String destination = commit.destination();
        if (!destination.startsWith(connection.address() + " ")) {
            throw new TransferException("Commit " + id + " went to " + destination + ", and " + TransferOption.CONNECT
                    + " names " + connection.address() + ". Give the URL that the export used.");
        }
        Lease lease = environment
                .log()
                .leaseIfFree(destination, commit.cursor())
                .orElseThrow(() -> new TransferException(
                        "An export to " + destination + " is running. It settles commit " + id + " by itself."));
        try (Transfer transfer =
                new Transfer(environment, new TableLoadCommitResolver(connection, environment.context()), lease)) {
            transfer.recover();
            if (!lease.pending().isEmpty()) {
                throw new TransferException("The transaction of commit " + id + " could not be ended.");
            }
        }
    }

    private boolean isAbandoned(CommitRecord commit) {
        Optional<Lease> free = environment.log().leaseIfFree(commit.destination(), Optional.empty());
        free.ifPresent(Lease::close);
        return free.isPresent();
    }
}

package dev.ladle.transfer.load;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.util.List;
import java.util.Optional;

/** The exports whose writer is gone and has not cleared up. The next export to their table would do that too. */
public final class OpenExports {
    private final TransferContext context;
    private final Journal journal;

    public OpenExports(TransferContext context, Journal journal) {
        this.context = context;
        this.journal = journal;
    }

    /** Whether the database may keep the commit's transaction, with its row locks, after its session has ended. */
    public static boolean mayHoldLocks(String destination) {
        return destination.startsWith("jdbc:mysql:") || destination.startsWith("jdbc:mariadb:");
    }

    /** Their ids, oldest first. */
    public List<String> list() {
        return journal.untidyBelow("jdbc:").stream()
                .filter(this::deserted)
                .map(Commit::id)
                .toList();
    }

    /** Asks the database what became of one, unless a person has said so, and ends its transaction accordingly. */
    public void settle(String id, ConnectionOptions connection) {
        String destination = journal.find(id).orElseThrow().destination();
        if (!destination.startsWith(connection.address() + " ")) {
            throw new TransferException("Commit " + id + " went to " + destination + ", and --connect names "
                    + connection.address() + ". Give the URL that the export used.");
        }
        try (Lease lease = journal.leaseIfFree(destination, Optional.empty())
                .orElseThrow(() -> new TransferException(
                        "An export to " + destination + " is running. It settles commit " + id + " by itself."))) {
            new InDoubtResolver(connection, lease, context).settleLeftovers();
            if (!lease.untidy().isEmpty()) {
                throw new TransferException("The transaction of commit " + id + " could not be ended.");
            }
        }
    }

    private boolean deserted(Commit commit) {
        Optional<Lease> free = journal.leaseIfFree(commit.destination(), Optional.empty());
        free.ifPresent(Lease::close);
        return free.isPresent();
    }
}

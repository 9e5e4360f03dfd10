package dev.ladle.transfer.commit;

import dev.ladle.transfer.cursor.index.IndexPageStore;
import java.util.List;
import java.util.Optional;

/**
 * The right to write one destination and move its cursor. It renews itself until it is closed. Once another writer has
 * taken it over, every method that changes the journal fails. A change survives a power cut when its method returns,
 * and repeating a change does nothing.
 */
public interface Lease extends AutoCloseable {
    /** What earlier writers left, oldest first: commits in any state that are not yet {@link #tidied}. */
    List<Commit> untidy();

    /** Records a new commit, before anything is staged. */
    Commit begin();

    /**
     * Records that the destination is about to change. Nothing visible may change before this returns. Until the
     * commit has ended, a second call replaces what the first recorded.
     *
     * @param cursor where the cursor goes when the commit is done; absent to leave it alone
     */
    void intend(String id, long rows, String detail, Optional<StoredCursor> cursor);

    /** Sets the detail of a commit that is only begun. It stays if the commit fails. */
    void note(String id, String detail);

    /** Marks an intended or unknown commit done and, in the same transaction, moves its cursor. */
    void done(String id);

    void failed(String id);

    /** Marks an intended commit for {@code ladle resolve}. */
    void unknown(String id, String reason);

    /** Records that a done or failed commit has left nothing to clean up. */
    void tidied(String id);

    /** Enters as intended a commit that the destination knows and the journal has forgotten. */
    void adopt(Commit commit, Optional<StoredCursor> cursor);

    /**
     * The pages of an epoch of the leased cursor's index, or of another's to be read.
     *
     * @param savedJob whether they are kept however long the cursor rests
     */
    IndexPageStore pages(String epoch, boolean savedJob);

    /** Fails if the lease has been taken over, and otherwise extends it. */
    void renew();

    @Override
    void close();
}

package dev.ladle.transfer.commit;

import java.util.List;
import java.util.Optional;

/** Where one {@link Author}'s transfers record their commits. */
public interface Journal {
    Author author();

    /** Becomes the one writer of a destination and its cursor, waiting for as long as another is at work. */
    Lease lease(String destination, Optional<String> cursor);

    /** As {@link #lease}, but gives up at once when there is another writer. */
    Optional<Lease> leaseIfFree(String destination, Optional<String> cursor);

    Optional<Commit> find(String id);

    /**
     * The newest done commit of this author's step with this cursor or, given no cursor, to this destination.
     */
    Optional<Commit> lastOfStep(String destination, Optional<String> cursor);

    /** As {@link #lastOfStep}, if it was made in this author's pass. That work must not be done again. */
    default Optional<Commit> lastOfPass(String destination, Optional<String> cursor) {
        return lastOfStep(destination, cursor)
                .filter(commit -> commit.author().pass().equals(author().pass()));
    }

    /** The done commits of this author's run, oldest first. A command outside any workflow has none. */
    List<Commit> ofRun();

    /** The done commits of the same cursor that follow this one, oldest first. */
    List<Commit> after(Commit commit);

    /** The commits, in any state, that other steps have begun to the same destination since this one. */
    List<Commit> following(Commit commit);

    /** The commits below a directory that are not yet {@link Lease#tidied tidied}. */
    List<Commit> untidyBelow(String directory);

    Optional<StoredCursor> cursor(String name);

    /** The last move of each cursor whose name starts with a prefix, newest first. */
    List<Move> lastMoves(String prefix);

    /** A cursor's latest moves, newest first. */
    List<Move> moves(String cursor);

    /**
     * One move of a cursor.
     *
     * @param destination absent if a person set the cursor
     */
    record Move(
            String cursor,
            Optional<String> lastValue,
            Optional<String> commit,
            Optional<String> destination,
            Optional<String> run,
            long rows) {}
}

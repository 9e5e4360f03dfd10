package dev.ladle.transfer.database;

import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * An export's transaction, and how another connection learns what became of it. The id is unique, and holds only
 * letters, digits and hyphens.
 */
public interface Transactions {
    default void begin(Database database, String id) throws SQLException {
        database.connection().setAutoCommit(false);
    }

    /** Whether the vendor's error code says that only a plain transaction allows what the load tried. */
    default boolean needsPlainTransaction(int errorCode) {
        return false;
    }

    /** Undoes a transaction that was never {@link #ready}. */
    default void rollBack(Database database, String id) throws SQLException {
        database.connection().rollback();
    }

    /** The last step before the intent to commit is recorded. Returns the evidence that {@link #complete} needs, if any. */
    default OptionalLong ready(Database database, String id) throws SQLException {
        return OptionalLong.empty();
    }

    default void commit(Database database, String id) throws SQLException {
        database.connection().commit();
    }

    /**
     * Commits a transaction that was meant to commit and is still prepared, and returns whether it has committed. Its
     * own session has ended. Absent if the database cannot tell.
     */
    default Optional<Boolean> complete(Database database, String id, long evidence) throws SQLException {
        return Optional.empty();
    }

    /** Removes what may be left of a transaction that must not commit. Its own session has ended. */
    default void abandon(Database database, String id) throws SQLException {}
}

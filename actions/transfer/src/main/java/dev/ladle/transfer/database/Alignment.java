package dev.ladle.transfer.database;

import dev.ladle.transfer.work.Site;
import java.sql.SQLException;
import java.util.List;

/** Brings connections of one process into the same snapshot, for a database that cannot export a snapshot. */
@FunctionalInterface
public interface Alignment {
    /**
     * Starts each session's transaction anew. Returns whether they are sure to see the same rows; if not, each still has
     * a snapshot of its own.
     */
    boolean align(List<Database> sessions, Site site) throws SQLException;
}

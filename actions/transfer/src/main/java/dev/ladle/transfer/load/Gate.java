package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import java.sql.SQLException;
import java.util.OptionalLong;

/** Stands between a load and the step that cannot be undone. */
@FunctionalInterface
interface Gate {
    /**
     * Returns once the intent to commit is on record, and throws if it will not be.
     *
     * @param evidence what the database needs to tell the outcome later, if it can
     */
    void pass(Database database, ExportResult result, OptionalLong evidence) throws SQLException;
}

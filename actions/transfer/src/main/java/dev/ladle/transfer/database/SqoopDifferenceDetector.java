package dev.ladle.transfer.database;

import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Column;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Finds where a job that Sqoop ran would get other rows or values from Ladle, because Sqoop's driver changed them. */
public interface SqoopDifferenceDetector {
    /** The zone in which Sqoop's last value for a column of instants was written. */
    default ZoneId lastValueZone(Database database, ZoneId filesZone) throws SQLException {
        return filesZone;
    }

    /** What Sqoop did differently with these columns and how to go on, if the transfer must stop for that. */
    default Optional<String> difference(Database database, Transfer transfer) throws SQLException {
        return Optional.empty();
    }

    /**
     * An import or export that is about to start.
     *
     * @param tableRows selects those columns of the table that is imported; absent for a query and for an export
     * @param foreignFiles whether it adds to, replaces or reads files whose values may be as Sqoop wrote them
     */
    record Transfer(List<Column> columns, Optional<Sql> tableRows, ZoneId filesZone, boolean foreignFiles) {
        public Transfer {
            columns = List.copyOf(columns);
        }
    }
}

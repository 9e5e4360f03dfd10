package dev.ladle.transfer.pipeline;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Schema;
import java.time.ZoneId;
import java.util.Optional;

/** What is known of where a split's values came from. It decides how a database must be given them. */
public interface ValueProvenance {
    /** The zone of times that do not name one. */
    default ZoneId zone() {
        return ZoneId.systemDefault();
    }

    /** Whether the values for these columns' instants are known to be instants too, and not times on some wall clock. */
    default boolean knowsInstants(Schema columns) {
        return true;
    }

    /** The column as an import read it, if all its values come from a column of the same name and type. */
    default Optional<Column> importedAs(Column column) {
        return Optional.empty();
    }
}

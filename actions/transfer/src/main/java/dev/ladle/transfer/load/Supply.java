package dev.ladle.transfer.load;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Consumer;

/** Where an export's records come from. An implementation is a record, which travels to the load as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Supply {
    /** Settles what is to be read, in the planner, once the export is its table's only writer. */
    default Supply pinned(TransferContext context, Journal journal) throws IOException {
        return this;
    }

    /** The zone of times that do not name one. */
    default ZoneId zone() {
        return ZoneId.systemDefault();
    }

    /** Whether the values for these columns' instants are known to be instants too, and not times on some wall clock. */
    default boolean knowsInstants(Schema columns) {
        return true;
    }

    /** The column as an import wrote it, if all its values come from a column of the same name and type. */
    default Optional<Column> importedAs(Column column) {
        return Optional.empty();
    }

    /**
     * Reads the records. It may be called again to find one that was refused, and then keeps their order.
     *
     * @param columns what each record must hold, spelled as their kinds say
     * @param notices takes what the user should know about the input
     */
    RowReader open(Schema columns, TransferContext context, Consumer<String> notices);
}

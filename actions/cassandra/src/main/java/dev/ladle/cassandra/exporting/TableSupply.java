package dev.ladle.cassandra.exporting;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.SetType;
import dev.ladle.cassandra.table.OpenTable;
import dev.ladle.cassandra.table.Pairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.exporting.Supply;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.Site;
import java.util.List;
import java.util.function.Consumer;

/**
 * A Cassandra table as the input of an export.
 *
 * @param mapping its SQL columns, in order, are those of a record
 */
public record TableSupply(TableAddress address, List<Pairing> mapping, Scan scan) implements Supply {
    /** Checks the mapping and the condition against the table. An empty mapping pairs all columns by name. */
    public static TableSupply of(TableAddress address, List<Pairing> given, Scan scan) {
        return OpenTable.with(address, table -> {
            List<Pairing> mapping = given.isEmpty()
                    ? table.columns().stream().map(TableSupply::byName).toList()
                    : List.copyOf(given);
            Queries.of(table, Selection.of(table, mapping).columns(), scan);
            return new TableSupply(address, mapping, scan);
        });
    }

    /** A row for each element would repeat the other columns, which nobody should get without asking. */
    private static Pairing byName(ColumnMetadata column) {
        String name = OpenTable.name(column);
        if (column.getType() instanceof ListType || column.getType() instanceof SetType) {
            throw new TransferException("The Cassandra column " + name + " is a collection. In"
                    + " --cassandra-column-mapping, " + name + ":column gives a row for each element, and " + name
                    + ":[column,column] a column for each.");
        }
        return Pairing.byName(name);
    }

    @Override
    public RowReader open(Schema columns, Site site, Consumer<String> notices) {
        return OpenTable.handedTo(address, table -> {
            Selection selection = Selection.of(table, mapping);
            selection.requireFit(columns);
            Pages pages = new Pages(table, Queries.of(table, selection.columns(), scan), scan.readers(), site);
            return new TableReader(table, pages, selection, columns, notices);
        });
    }
}

package dev.ladle.transfer.pipeline;

import dev.ladle.transfer.row.Schema;
import java.util.List;

/**
 * A table or query result whose rows a scan yields.
 *
 * @param primaryKey empty if it has none
 */
public record SourceTable(Schema schema, List<String> primaryKey) {
    public SourceTable {
        primaryKey = List.copyOf(primaryKey);
    }
}

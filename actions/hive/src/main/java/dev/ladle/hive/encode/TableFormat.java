package dev.ladle.hive.encode;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;

/** Writes rows that a {@link HiveRowConverter} has made, for one thread. */
interface TableFormat {
    static TableFormat of(TableWriteSpec instructions) {
        return switch (instructions.files().format()) {
            case TEXT -> new TextTableFormat(instructions);
            case PARQUET -> new ParquetTableFormat(instructions);
            case ORC -> new OrcTableFormat(instructions);
        };
    }

    /** Throws the {@link ValueException} that a writer would throw for this row. */
    void check(Row row);

    RowWriter writer(Storage storage, Location file) throws IOException;
}

package dev.ladle.hive.encode;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;

/** Writes rows that a {@link Fitter} has made, for one thread. */
interface TableFormat {
    static TableFormat of(Instructions instructions) {
        return switch (instructions.files().format()) {
            case TEXT -> new TextTable(instructions);
            case PARQUET -> new ParquetTable(instructions);
            case ORC -> new OrcTable(instructions);
        };
    }

    /** Throws the {@link ValueException} that a writer would throw for this row. */
    void check(Row row);

    RowWriter writer(Storage storage, Location file) throws IOException;
}

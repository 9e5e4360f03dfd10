package dev.ladle.hive.encode;

import dev.ladle.transfer.directory.CatalogTable;
import dev.ladle.transfer.format.value.PartitionedRowBuffer;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;

/** Writes a task's rows as one file for each partition, and a {@link WrittenFileIndex} of them. */
public record HivePartitionFilesWriter(HiveTableWriteSpec instructions) implements CatalogTable.Encoder {
    @Override
    public RowWriter open(Location directory, Storage storage) throws IOException {
        HiveRowConverter converter = new HiveRowConverter(instructions);
        HiveFormatWriter format = HiveFormatWriter.of(instructions);
        if (instructions.onlyPartition().isEmpty()) {
            return new PartitionRowSorter(converter, format, storage, directory, PartitionedRowBuffer.MEMORY_BYTES);
        }
        String name = "0";
        RowWriter file = format.writer(storage, directory.child(name));
        return new RowWriter() {
            private long rows;

            @Override
            public void write(Row row) throws IOException {
                converter.partition(row);
                file.write(converter.columns(row));
                rows++;
            }

            @Override
            public void close() throws IOException {
                file.close();
                new WrittenFileIndex(List.of(new WrittenFileIndex.File(
                                name, instructions.onlyPartition().orElseThrow(), rows)))
                        .write(storage, directory);
            }
        };
    }
}

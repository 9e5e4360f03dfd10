package dev.ladle.oldreleases;

import dev.ladle.hive.encode.HiveColumnAssignment;
import dev.ladle.hive.encode.HiveFileLayout;
import dev.ladle.hive.encode.HivePartitionFilesWriter;
import dev.ladle.hive.encode.HiveTableWriteSpec;
import dev.ladle.hive.table.HiveType;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Columns and their values, to be written as an import writes them. A column is NULL after its last value. */
final class SampleTable {
    private final List<HiveColumnAssignment> slots = new ArrayList<>();
    private final List<List<String>> values = new ArrayList<>();

    SampleTable with(Kind kind, String hiveType, String... column) {
        HiveType type = HiveType.parse(hiveType).orElseThrow();
        int sqlType = kind == Kind.DATE ? Types.DATE : kind == Kind.TIMESTAMP ? Types.TIMESTAMP : Types.OTHER;
        Column source = new Column("c" + slots.size(), kind, sqlType, "", type.size(), type.scale(), true);
        slots.add(new HiveColumnAssignment(
                source.name(),
                type,
                Optional.of(new HiveColumnAssignment.Feed(slots.size(), source)),
                Optional.empty()));
        values.add(Arrays.asList(column));
        return this;
    }

    List<String> hiveTypes() {
        return slots.stream().map(slot -> slot.type().toString()).toList();
    }

    List<List<String>> rows() {
        List<List<String>> rows = new ArrayList<>();
        while (values.stream().anyMatch(column -> column.size() > rows.size())) {
            rows.add(values.stream()
                    .map(column -> rows.size() < column.size() ? column.get(rows.size()) : null)
                    .toList());
        }
        return rows;
    }

    Layout layout(FormatOptions options) {
        List<Column> columns =
                slots.stream().map(slot -> slot.feed().orElseThrow().column()).toList();
        return new Layout(new Schema(Optional.of("sample"), columns), options);
    }

    /** Writes the file of a Hive table into a directory, and returns it. */
    Location writeForHive(Storage storage, Location directory, HiveFileLayout files) throws IOException {
        HiveTableWriteSpec instructions =
                new HiveTableWriteSpec(slots, List.of(), files, Optional.empty(), ZoneOffset.UTC);
        fill(new HivePartitionFilesWriter(instructions).open(directory, storage));
        return directory.child("0");
    }

    /** Writes a file of an import into a plain directory. */
    Location write(Storage storage, Location file, FormatOptions options) throws IOException {
        fill(new FileFormatRegistry(storage, getClass().getClassLoader()).writer(file, layout(options)));
        return file;
    }

    private void fill(RowWriter writer) throws IOException {
        try (writer) {
            for (List<String> fields : rows()) {
                Row row = new Row(fields.size());
                fields.forEach(row::add);
                writer.write(row);
            }
        }
    }
}

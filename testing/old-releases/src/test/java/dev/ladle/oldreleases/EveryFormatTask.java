package dev.ladle.oldreleases;

import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskContext;
import dev.ladle.hive.encode.HiveFileLayout;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.SchemeRoutingFileStorage;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.util.VersionInfo;

/** Writes a value in each format into the directory that is its input, and tells what it reads back, and where it ran. */
public final class EveryFormatTask implements Task {
    @Override
    public String run(String input, TaskContext context) throws IOException {
        Storage storage = new SchemeRoutingFileStorage(context.hadoop());
        FileFormatRegistry formats = new FileFormatRegistry(storage, context.classLoader());
        Location directory = new Location(input);
        SampleTable table = new SampleTable().with(Kind.STRING, "string", "spoon");
        StringJoiner said = new StringJoiner("\n")
                .add("Hadoop " + VersionInfo.getVersion())
                .add("heap above 700 MB: " + (Runtime.getRuntime().maxMemory() > 700 << 20));
        for (String format :
                List.of(FormatOptions.TEXT, FormatOptions.AVRO, FormatOptions.PARQUET, FormatOptions.SEQUENCE)) {
            for (Codec codec : List.of(Codec.GZIP, Codec.SNAPPY, Codec.ZSTD)) {
                FormatOptions options = FormatOptions.defaults(ZoneOffset.UTC)
                        .withFormat(format)
                        .withCodec(codec);
                Location file = directory.child(format + "-" + codec + formats.extension(options));
                table.write(storage, file, options);
                said.add(firstValue(storage, formats, file, table.layout(options)));
            }
        }
        Location orc = table.writeForHive(
                storage,
                directory.child("orc"),
                new HiveFileLayout(HiveFileLayout.Format.ORC, Codec.NONE, Map.of(), HiveVersionFamily.HIVE_2));
        said.add(firstValue(storage, formats, orc, table.layout(FormatOptions.defaults(ZoneOffset.UTC))));
        return said.toString();
    }

    private static String firstValue(Storage storage, FileFormatRegistry formats, Location file, Layout layout)
            throws IOException {
        InputFile written = new InputFile(file, storage.find(file).orElseThrow().length(), Map.of());
        Row row = new Row(1);
        try (RowReader reader = formats.reader(written, layout, notice -> {})) {
            return reader.next(row) ? row.text(0) : "no row in " + file;
        }
    }
}

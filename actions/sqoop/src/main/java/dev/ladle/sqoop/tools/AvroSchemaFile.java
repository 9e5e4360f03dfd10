package dev.ladle.sqoop.tools;

import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.InputFiles;
import dev.ladle.transfer.storage.FileErrors;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;

/** The {@code .avsc} file that Sqoop leaves after an Avro import, and that scripts hand to Hive. */
final class AvroSchemaFile {
    private AvroSchemaFile() {}

    /** The import is committed by now, so a failure here is only a warning. */
    static void write(Location imported, Path directory, TransferContext context) {
        try {
            List<InputFile> files = InputFiles.below(context.storage(), imported);
            if (!files.isEmpty()) {
                Schema schema = schemaOf(files.get(files.size() - 1).location(), context);
                Files.createDirectories(directory);
                Files.writeString(directory.resolve(schema.getName() + ".avsc"), schema.toString());
            }
        } catch (IOException e) {
            context.warn("The import succeeded, but its Avro schema could not be saved: " + FileErrors.describe(e));
        }
    }

    private static Schema schemaOf(Location file, TransferContext context) throws IOException {
        try (InputStream in = Channels.newInputStream(context.storage().read(file));
                DataFileStream<Object> records = new DataFileStream<>(in, new GenericDatumReader<>())) {
            return records.getSchema();
        }
    }
}

package dev.ladle.transfer.directory;

import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;

/**
 * Writes a task's rows as a {@link CatalogTable} wants them, in whichever process runs the task. An implementation is a
 * public class with a public constructor that takes no arguments.
 */
public interface PartEncoder {
    /** The directory is this attempt's alone, and does not exist yet. */
    RowWriter open(String instructions, Location directory, Storage storage) throws IOException;
}

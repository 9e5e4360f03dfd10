package dev.ladle.transfer.format;

import dev.ladle.transfer.storage.Location;
import java.util.Map;
import java.util.Optional;

/**
 * A file that holds rows.
 *
 * @param partition the values in the names of the directories above it, such as {@code day=2}, by column. They stand in
 *     for columns that the file lacks.
 * @param importedFormat the name of its format, if the file is known to be exactly as an import wrote it
 */
public record InputFile(
        Location location, long length, Map<String, String> partition, Optional<String> importedFormat) {
    public InputFile {
        partition = Map.copyOf(partition);
    }

    /** A file that anyone may have written. */
    public InputFile(Location location, long length, Map<String, String> partition) {
        this(location, length, partition, Optional.empty());
    }

    /** Whether it is exactly as an import wrote it. Then each of its records is a row, whatever it looks like. */
    public boolean imported() {
        return importedFormat.isPresent();
    }

    /** This file, known to be exactly as an import wrote it in the named format. */
    public InputFile importedAs(String format) {
        return new InputFile(location, length, partition, Optional.of(format));
    }
}

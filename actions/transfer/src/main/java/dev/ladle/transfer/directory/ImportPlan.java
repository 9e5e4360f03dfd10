package dev.ladle.transfer.directory;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.source.SourceOptions;
import java.util.Optional;

/**
 * One import.
 *
 * @param validate whether to compare the rows read with the source's own count before publishing
 */
public record ImportPlan(
        ConnectionOptions connection,
        SourceOptions source,
        FormatOptions format,
        DirectoryTarget destination,
        Optional<IncrementalOptions> incremental,
        boolean validate) {
    ImportPlan into(DirectoryTarget other) {
        return new ImportPlan(connection, source, format, other, incremental, validate);
    }
}

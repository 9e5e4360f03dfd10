package dev.ladle.connector;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.FileExportSource;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Location;

/** An export into a table of a database, which lacks only its source. */
public record ExportRequest(
        CommandContext context, TransferEnvironment environment, ConnectionOptions connection, TargetTable target) {
    /**
     * What an export reads.
     *
     * @param target the request's, or that with the columns which the source's records fill
     */
    public record Input(Source source, TargetTable target) {}

    /** Files in any format, whose layout the command's flags give where no import has recorded it. */
    public Source files(Location location, FormatOptions format) {
        context.requireReachable(location);
        boolean byPosition = target.procedure().isPresent() || !target.columns().isEmpty();
        return new FileExportSource(
                environment,
                location,
                format,
                byPosition,
                ManifestCheckOptions.of(context.workplace().settings()));
    }
}

package dev.ladle.transfer.exporting;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.storage.Location;
import java.util.List;

/**
 * One export. As JSON it holds the password.
 *
 * @param validate whether every record must become, or find, a row
 */
public record ExportPlan(ConnectionOptions connection, Target target, Supply supply, boolean validate) {
    /**
     * An export of files.
     *
     * @param directory a directory, a file or a glob
     * @param format how text is read; each file's format is recognised by its content
     */
    public ExportPlan(
            ConnectionOptions connection, Target target, Location directory, FormatOptions format, boolean validate) {
        this(connection, target, new FileSupply(directory, format, List.of()), validate);
    }

    ExportPlan from(Supply other) {
        return new ExportPlan(connection, target, other, validate);
    }
}

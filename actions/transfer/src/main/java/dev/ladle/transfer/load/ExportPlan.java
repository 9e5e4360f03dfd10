package dev.ladle.transfer.load;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.RecordedInput;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.storage.Location;

/**
 * One export. As JSON it holds the password.
 *
 * @param validate whether every record must become, or find, a row
 * @param rounds whether a number or a time with more digits than its column is rounded, and not refused
 */
public record ExportPlan(
        ConnectionOptions connection, TargetTable target, Supply supply, boolean validate, boolean rounds) {
    /** An export that changes no value. */
    public ExportPlan(ConnectionOptions connection, TargetTable target, Supply supply, boolean validate) {
        this(connection, target, supply, validate, false);
    }

    /**
     * An export of files.
     *
     * @param directory a directory, a file or a glob
     * @param format how text is read where no import has recorded its layout
     */
    public ExportPlan(
            ConnectionOptions connection,
            TargetTable target,
            Location directory,
            FormatOptions format,
            boolean validate) {
        this(connection, target, directory, format, InputChecks.ALL, validate);
    }

    /** An export of files that are held only so far to what their import recorded. */
    public ExportPlan(
            ConnectionOptions connection,
            TargetTable target,
            Location directory,
            FormatOptions format,
            InputChecks checks,
            boolean validate) {
        this(
                connection,
                target,
                new FileSupply(
                        directory,
                        format,
                        target.procedure().isPresent() || !target.columns().isEmpty(),
                        checks,
                        RecordedInput.NONE),
                validate);
    }

    public ExportPlan withRounding(boolean accepted) {
        return new ExportPlan(connection, target, supply, validate, accepted);
    }

    ExportPlan from(Supply other) {
        return new ExportPlan(connection, target, other, validate, rounds);
    }
}

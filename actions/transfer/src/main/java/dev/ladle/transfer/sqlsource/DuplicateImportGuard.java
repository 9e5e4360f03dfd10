package dev.ladle.transfer.sqlsource;

import dev.ladle.transfer.cursor.IncrementalCursorState;
import dev.ladle.transfer.cursor.IncrementalImportContext;
import dev.ladle.transfer.cursor.IncrementalStartPosition;
import dev.ladle.transfer.cursor.RowsBelowCursorQueries;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.pipeline.DestinationContents;
import dev.ladle.transfer.pipeline.DestinationContents.StoredCheckpoint;
import java.io.IOException;
import java.util.Optional;

/**
 * Keeps a new cursor from adding rows that its directory already holds. That could happen when the server, table or condition
 * is written differently, or when someone has combined the files in a new directory.
 */
record DuplicateImportGuard(IncrementalCursorLookup cursors, IncrementalImportContext context) {

    /**
     * Finds another cursor that has delivered some of the wanted rows here, if the doubt policy is to continue from it.
     *
     * @param established whether the import has its own cursor. Only a newer one of the same epoch is then checked
     */
    Optional<IncrementalCursorState> cursorThatBrought(
            IncrementalStartPosition start, boolean established, DestinationContents contents) throws IOException {
        if (context.limits().doubt() == UncertainDeliveryPolicy.IMPORT) {
            return Optional.empty();
        }
        if (!established && contents.all().isEmpty() && cursors.inline()) {
            Optional<IncrementalCursorState> own = cursors.stored()
                    .filter(stored ->
                            !stored.covered().intersect(start.wanted()).isEmpty());
            if (own.isPresent() && contents.hasData()) {
                return continueFrom(own.get(), "has files, but has lost the hidden record of this import's rows", "");
            }
        }
        for (StoredCheckpoint record : contents.all()) {
            if (established && contents.own().equals(Optional.of(record))) {
                break;
            }
            Optional<IncrementalCursorState> other = IncrementalCursorLookup.stateOf(record)
                    .filter(this::comparable)
                    .filter(cursor ->
                            !established || cursor.epoch().equals(start.cursor().epoch()));
            if (other.isPresent()
                    && new RowsBelowCursorQueries(context, other.get()).mayIncludeAnyOf(start.wanted())
                    && contents.hasData()) {
                return continueFrom(
                        other.get(),
                        "seems to hold this import's rows already, under another job, server, table or condition",
                        " The rows of another shard are new.");
            }
        }
        return Optional.empty();
    }

    /** Fails if an import from the very beginning has staged rows that equal some in files which no cursor accounts for. */
    void requireNoEqualRows(IncrementalStartPosition start, DestinationContents contents, long rows)
            throws IOException {
        boolean accountedFor = !contents.all().isEmpty()
                && contents.all().stream()
                        .allMatch(record -> IncrementalCursorLookup.stateOf(record)
                                .filter(this::comparable)
                                .isPresent());
        boolean suspect = start.cursor().batch() == 0
                && start.cursor().unconverted().isEmpty()
                && context.check().isBeginning(start.cursor().position())
                && cursors.setByHand().isEmpty()
                && !context.merged()
                && context.limits().doubt() != UncertainDeliveryPolicy.IMPORT
                && !accountedFor;
        long equal = suspect ? contents.countRepeatedRows() : 0;
        if (equal > 0) {
            throw new TransferException(cursors.destination().name() + " already holds " + equal + " of the "
                    + rows
                    + " rows that this import would add, since it starts from the beginning. Nothing"
                    + " was imported. Give the highest " + context.check().name() + " in the directory as "
                    + TransferOption.LAST_VALUE + ","
                    + " or -D " + UncertainDeliveryPolicy.SETTING + "=import to add them again.");
        }
    }

    private boolean comparable(IncrementalCursorState other) {
        return other.column().matches(context.check());
    }

    private Optional<IncrementalCursorState> continueFrom(IncrementalCursorState other, String problem, String hint) {
        boolean again = context.importsOrStops(() -> cursors.destination().name() + " " + problem
                + ", up to the last value " + other.lastValue().orElse("none") + "." + hint);
        return again ? Optional.empty() : Optional.of(other);
    }
}

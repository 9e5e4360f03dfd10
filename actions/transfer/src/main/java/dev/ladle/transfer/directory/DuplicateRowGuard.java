package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.DoubtPolicy;
import dev.ladle.transfer.cursor.PassedRowQueries;
import dev.ladle.transfer.cursor.StartPosition;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.util.Optional;

/**
 * Keeps an import that starts afresh from adding rows that its directory holds already. That happens when the server,
 * table or condition is spelled in another way, and when the files were joined into a new directory by hand.
 */
record DuplicateRowGuard(Cursors cursors, CursorContext context) {

    /**
     * The cursor that has brought some of the rows that a start wants, if the user has chosen to go on from there.
     *
     * @param established whether the import has its own cursor. Only one that has gone on from that one is then suspect
     */
    Optional<CursorState> cursorThatBrought(StartPosition start, boolean established, Contents directory)
            throws IOException {
        if (context.limits().doubt() == DoubtPolicy.IMPORT) {
            return Optional.empty();
        }
        if (!established && directory.records().isEmpty() && cursors.inline()) {
            Optional<CursorState> own = cursors.stored()
                    .filter(stored ->
                            !stored.covered().intersect(start.wanted()).isEmpty());
            if (own.isPresent() && directory.hasData()) {
                return goOnFrom(own.get(), "has files, but has lost the hidden record of this import's rows", "");
            }
        }
        for (CommitManifest record : directory.records()) {
            if (established && directory.own().equals(Optional.of(record))) {
                break;
            }
            Optional<CursorState> other = record.readCursor()
                    .filter(this::comparable)
                    .filter(cursor ->
                            !established || cursor.epoch().equals(start.cursor().epoch()));
            if (other.isPresent()
                    && new PassedRowQueries(context, other.get()).includeAnyOf(start.wanted())
                    && directory.hasData()) {
                return goOnFrom(
                        other.get(),
                        "seems to hold this import's rows already, under another job, server, table or condition",
                        " The rows of another shard are new.");
            }
        }
        return Optional.empty();
    }

    /** Whether only the files themselves can show that an import from the very beginning repeats no row. */
    boolean needsFiles(StartPosition start, Contents directory) throws IOException {
        boolean vouchedFor = !directory.records().isEmpty()
                && directory.records().stream()
                        .allMatch(record ->
                                record.readCursor().filter(this::comparable).isPresent());
        return start.cursor().batch() == 0
                && start.cursor().unconverted().isEmpty()
                && context.check().isBeginning(start.cursor().position())
                && cursors.setByHand().isEmpty()
                && !context.merged()
                && context.limits().doubt() != DoubtPolicy.IMPORT
                && !vouchedFor
                && directory.landing().files().stream().anyMatch(file -> file.length() > 0);
    }

    /** @param found how the directory's files differ from the staged ones, with each row as its own key */
    void requireNoEqualRows(Verification found) {
        Verification.Findings absent = found.findings().get(Verification.Difference.MISSING);
        long equal = found.sourceRows() - (absent == null ? 0 : absent.rows());
        if (equal > 0) {
            throw new TransferException(cursors.route().destination() + " already holds " + equal + " of the "
                    + found.sourceRows()
                    + " rows that this import would add, since it starts from the beginning. Nothing"
                    + " was imported. Give the highest " + context.check().name() + " in the directory as --last-value,"
                    + " or -D " + DoubtPolicy.SETTING + "=import to add them again.");
        }
    }

    private boolean comparable(CursorState other) {
        return other.column().matches(context.check());
    }

    private Optional<CursorState> goOnFrom(CursorState other, String problem, String hint) {
        boolean again = context.limits()
                .doubt()
                .importsOrStops(() -> cursors.route().destination() + " " + problem + ", up to the last value "
                        + other.lastValue().orElse("none") + "." + hint);
        return again ? Optional.empty() : Optional.of(other);
    }
}

package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.IndexEntry;
import org.jspecify.annotations.Nullable;

/** Selects the rows that a comparison finds undelivered, and updates the index for those that changed or vanished. */
record LateRowCollector(
        IndexedSource indexed,
        RowSelectionBuilder selection,
        IndexChanges changes,
        MovedRowTracker moved,
        CheckValueRanges compared)
        implements RowMatcher.Listener {

    @Override
    public void segment(int number) {
        selection.segment(number);
    }

    @Override
    public void missing(IndexEntry row, boolean byKey) {
        selection.pick(row, byKey);
    }

    @Override
    public void known(IndexEntry row, boolean byKey, @Nullable IndexEntry delivered) {
        selection.pass(row);
        moved.present(row);
        if (delivered == null) {
            changes.add(row);
        } else if (delivered.gone() || !row.sameRow(delivered)) {
            changes.replace(delivered, row.inBatch(delivered.batch()));
        }
    }

    @Override
    public void vanished(IndexEntry delivered, boolean forGood) {
        selection.pass(delivered);
        if (moved.awaits(delivered)) {
            return;
        }
        if (indexed.context().merged() && wasSought(delivered)) {
            // A merge must deliver this version again if it reappears, so the index forgets it.
            changes.remove(delivered);
        } else if (forGood && !indexed.identity().declared() && !delivered.gone() && wasSought(delivered)) {
            changes.replace(delivered, delivered.asGone());
        }
    }

    @Override
    public void replaced(IndexEntry delivered) {
        changes.remove(delivered);
    }

    /** Only part of a segment may have been read from the source, so an entry outside that part proves nothing. */
    private boolean wasSought(IndexEntry delivered) {
        return delivered.value() == IndexEntry.NULL
                || indexed.check().ordinals().within(compared, delivered.value());
    }
}

package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.IndexEntry;
import org.jspecify.annotations.Nullable;

/** Picks the rows that a comparison finds missing, and keeps the index in step with the rest of what it finds. */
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
            // To a merge, a version that comes back is news.
            changes.remove(delivered);
        } else if (forGood && !indexed.identity().declared() && !delivered.gone() && wasSought(delivered)) {
            changes.replace(delivered, delivered.asGone());
        }
    }

    @Override
    public void replaced(IndexEntry delivered) {
        changes.remove(delivered);
    }

    /** A segment's entries may lie outside the values that were read of it. */
    private boolean wasSought(IndexEntry delivered) {
        return delivered.value() == IndexEntry.NULL
                || indexed.check().ordinals().within(compared, delivered.value());
    }
}

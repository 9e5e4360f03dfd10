package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.cursor.index.IndexSegment;
import dev.ladle.transfer.work.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * How far an incremental import has come, and which rows it has delivered.
 *
 * @param epoch changes when the cursor starts afresh, from a seed or from a value that a person set
 * @param origin a digest of the server and of what is read from it
 * @param seed the {@code --last-value} that an import without a saved job was last given
 * @param position nothing above it has been read
 * @param covered the values that have been read. A row that turns up among them is late
 * @param batch the number of the last commit; 0 before the first
 * @param identity absent before the first commit
 * @param settled below this ordinal, rows are no longer being written as a matter of course
 * @param sample some rows of a source that has an integer key
 * @param unconverted what the first format knew of the delivered rows, until they are in the index
 */
public record CursorState(
        int version,
        String epoch,
        String origin,
        CheckColumn column,
        Optional<String> seed,
        Bound position,
        CheckValueRanges covered,
        int batch,
        Optional<RowIdentity> identity,
        DeliveryIndex index,
        long settled,
        SegmentRotation rotation,
        Optional<KeySample> sample,
        Optional<VersionOneCursor> unconverted) {

    public static final int VERSION = 2;

    public static CursorState startingAt(CheckColumn column, Bound position, Optional<String> seed) {
        return new CursorState(
                VERSION,
                UUID.randomUUID().toString(),
                "",
                column,
                seed,
                position,
                CheckValueRanges.NONE,
                0,
                Optional.empty(),
                DeliveryIndex.EMPTY,
                IndexEntry.LOWEST,
                SegmentRotation.START,
                Optional.empty(),
                Optional.empty());
    }

    /** Reads any version. The name stands in messages. */
    public static CursorState read(String json, String name) {
        String what = "The cursor " + name;
        return Json.readStored(json, Json.Versioned.class, VERSION, what).version() == 1
                ? Json.readStored(json, VersionOneCursor.class, 1, what).upgraded()
                : Json.readStored(json, CursorState.class, VERSION, what);
    }

    /** This cursor after its import was given another {@code --last-value}. */
    public CursorState reseeded(Optional<String> given, Bound start) {
        return new CursorState(
                version,
                epoch,
                origin,
                column,
                given,
                position.max(start),
                covered,
                batch,
                identity,
                index,
                settled,
                rotation,
                sample,
                unconverted);
    }

    /** This fresh cursor, knowing what another knew of the rows with no check value, if that is at hand. */
    public CursorState knowingNullsOf(CursorState other) {
        IndexSegment nulls = other.index.segment(DeliveryIndex.NULLS);
        if (other.identity.isEmpty() || !nulls.pages().isEmpty()) {
            return this;
        }
        return new CursorState(
                version,
                epoch,
                origin,
                column,
                seed,
                position,
                covered,
                other.batch,
                other.identity,
                new DeliveryIndex(List.of(nulls, index.segment(index.top()))),
                settled,
                rotation,
                sample,
                unconverted);
    }

    /** Whether it has yet to decide on the rows that have no check value. */
    boolean fresh() {
        return identity.isEmpty()
                && unconverted.flatMap(VersionOneCursor::nulls).isEmpty();
    }

    public Optional<String> lastValue() {
        return column.lastValue(position);
    }
}

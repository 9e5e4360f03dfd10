package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.work.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * How far an incremental import has read, and which rows it has delivered. It is stored as JSON.
 *
 * @param origin a digest of the server's address and of what is read from it
 * @param seed the last value that an import without a saved job was last given
 * @param position no value above this has been read
 * @param covered the check values that have been read. A row that appears among them afterwards is late
 * @param batch the number of the last commit, or 0 before the first
 * @param identity absent before the first commit
 * @param settled rows below this ordinal are old, and are not expected to change without a new check value
 * @param sample present if the source has an integer key
 * @param unconverted a cursor in the version 1 format, until the next run has built an index from it
 */
public record IncrementalCursorState(
        int version,
        String epoch,
        String origin,
        CheckColumn column,
        Optional<String> seed,
        CheckValueBound position,
        CheckValueRanges covered,
        int batch,
        Optional<RowIdentityColumns> identity,
        DeliveryIndex index,
        long settled,
        SegmentComparisonPosition rotation,
        Optional<SourceKeySample> sample,
        Optional<LegacyCursorState> unconverted) {

    public static final int VERSION = 2;

    public static IncrementalCursorState startingAt(
            CheckColumn column, CheckValueBound position, Optional<String> seed) {
        return new IncrementalCursorState(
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
                DeliveryIndexEntry.LOWEST,
                SegmentComparisonPosition.START,
                Optional.empty(),
                Optional.empty());
    }

    /** Reads a cursor of any stored version. The name is for error messages. */
    public static IncrementalCursorState read(String json, String name) {
        String what = "The cursor " + name;
        return Json.readStored(json, Json.Versioned.class, VERSION, what).version() == 1
                ? Json.readStored(json, LegacyCursorState.class, 1, what).upgraded()
                : Json.readStored(json, IncrementalCursorState.class, VERSION, what);
    }

    /** This cursor after its import was given another last value. The position never goes down. */
    public IncrementalCursorState withSeed(Optional<String> given, CheckValueBound start) {
        return new IncrementalCursorState(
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

    /** This new cursor with another's entries for NULL check values, unless those are in pages of the other's epoch. */
    public IncrementalCursorState withNullRowsOf(IncrementalCursorState other) {
        DeliveryIndexSegment nulls = other.index.segment(DeliveryIndex.NULLS);
        if (other.identity.isEmpty() || !nulls.pages().isEmpty()) {
            return this;
        }
        return new IncrementalCursorState(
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

    /** Whether no run has yet decided what to do with the rows whose check value is NULL. */
    boolean fresh() {
        return identity.isEmpty()
                && unconverted.flatMap(LegacyCursorState::nulls).isEmpty();
    }

    public Optional<String> lastValue() {
        return column.lastValue(position);
    }
}

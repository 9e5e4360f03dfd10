/**
 * Decides which rows an incremental import reads, and remembers them so that each arrives once.
 *
 * <ul>
 *   <li>A row's <em>check value</em> is its value in the check column. The <em>cursor</em> ({@code IncrementalCursorState}) holds the
 *       position up to which those values have been read, and an <em>index</em> of the rows that were delivered.
 *   <li>A <em>late row</em> becomes visible after the cursor has passed its check value, as when its transaction was slow.
 *   <li>An <em>ordinal</em> is a check value mapped to a long that sorts in the same order. The index holds ordinals.
 *   <li>A <em>segment</em> is the part of the index for one range of ordinals. It is stored and compared as a unit.
 *   <li>A <em>batch</em> is the rows that one commit delivered. Batches are numbered, and each entry has its batch number.
 *   <li>A <em>window</em> is the ranges of check values that one commit read in full, with its batch number.
 *   <li>An <em>epoch</em> is a random id that a cursor gets whenever it starts anew, as when a user sets its last value.
 *       Batch numbers and stored pages of the index have a meaning only within their epoch.
 * </ul>
 *
 * <p>{@code IncrementalRead} selects all rows above the position, and looks for late rows in a share of the index:
 *
 * <ol>
 *   <li>{@code SegmentComparisonPlan} chooses the newest segments, and older ones in rotation.
 *   <li>{@code SourceIndexComparer} reads the keys that the source has there, and {@code DeliveredRowMatcher} joins them with the index.
 *   <li>The rows that the index lacks go into a {@code IncrementalRowSelection}, which each task applies with a {@code IncrementalRowFilter}.
 *   <li>The rows that the tasks deliver are added to the next index.
 * </ol>
 *
 * <p>{@code DeliveredRowReplay} uses the same comparison to find an earlier commit's rows. The {@code VersionOne} classes read
 * what the first release stored.
 */
@NullMarked
package dev.ladle.transfer.cursor;

import org.jspecify.annotations.NullMarked;

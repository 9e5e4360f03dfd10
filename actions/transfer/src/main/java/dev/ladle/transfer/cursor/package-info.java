/**
 * Which rows an incremental import reads, and what it remembers so that each arrives once.
 *
 * <p>A {@code CursorState} lists the rows that it has delivered in a {@code DeliveryIndex}. {@code IncrementalRead} takes all
 * rows above the cursor's position, and compares a share of the index with the source for those that came late:
 *
 * <ol>
 *   <li>{@code ComparisonPlan} chooses the segments, by the cursor's {@code SegmentRotation}.
 *   <li>{@code IndexedSource} reads their rows' keys, and {@code RowMatcher} pairs those with the index.
 *   <li>{@code LateRowCollector} picks what is missing. The tasks get that as a {@code RowSelection}, and apply it with a {@code
 *       RowFilter}.
 *   <li>What they deliver goes into the next index.
 * </ol>
 *
 * <p>{@code WindowReplay} makes the same comparison to find an earlier commit's rows. The {@code VersionOne} classes read what
 * the first release stored.
 */
@NullMarked
package dev.ladle.transfer.cursor;

import org.jspecify.annotations.NullMarked;

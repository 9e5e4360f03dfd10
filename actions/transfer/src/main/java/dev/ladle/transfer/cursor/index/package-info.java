/** The sorted, compressed list of the rows that a cursor has delivered. It knows rows only as numbers. */
@NullMarked
package dev.ladle.transfer.cursor.index;

import org.jspecify.annotations.NullMarked;

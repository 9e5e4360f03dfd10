/** The sorted, compressed index of the rows that a cursor has delivered. The parent package defines its terms. */
@NullMarked
package dev.ladle.transfer.cursor.index;

import org.jspecify.annotations.NullMarked;

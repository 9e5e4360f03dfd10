/** Loads files into a table, all or nothing. */
@NullMarked
package dev.ladle.transfer.load;

import org.jspecify.annotations.NullMarked;

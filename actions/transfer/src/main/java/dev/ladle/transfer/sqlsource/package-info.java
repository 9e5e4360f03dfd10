/** A table or query as the source of a transfer, with the rules that decide where an incremental import starts. */
@NullMarked
package dev.ladle.transfer.sqlsource;

import org.jspecify.annotations.NullMarked;

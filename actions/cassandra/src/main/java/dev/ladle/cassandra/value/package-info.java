/** Converts between CQL's values and those of SQL rows, exactly or not at all. */
@NullMarked
package dev.ladle.cassandra.value;

import org.jspecify.annotations.NullMarked;

/** Writes rows as the text, Parquet or ORC files that a Hive table's definition asks for, exactly or not at all. */
@NullMarked
package dev.ladle.hive.encode;

import org.jspecify.annotations.NullMarked;

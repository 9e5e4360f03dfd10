/** Reads ORC files as the rows of an export. */
@NullMarked
package dev.ladle.hive.orc;

import org.jspecify.annotations.NullMarked;

/** Reads a Cassandra table as the records of an export. */
@NullMarked
package dev.ladle.cassandra.exporting;

import org.jspecify.annotations.NullMarked;

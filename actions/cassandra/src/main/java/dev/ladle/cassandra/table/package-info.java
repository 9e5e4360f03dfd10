/** A Cassandra table, and the pairing of its columns with those of SQL. */
@NullMarked
package dev.ladle.cassandra.table;

import org.jspecify.annotations.NullMarked;

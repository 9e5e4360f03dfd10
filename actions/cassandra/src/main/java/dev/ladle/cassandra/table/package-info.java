/** A Cassandra table, the pairing of its columns with SQL columns, and the exact conversion of their values. */
@NullMarked
package dev.ladle.cassandra.table;

import org.jspecify.annotations.NullMarked;

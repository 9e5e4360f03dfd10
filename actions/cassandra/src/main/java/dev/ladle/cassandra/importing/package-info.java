/** Writes the rows of an import to a Cassandra table. */
@NullMarked
package dev.ladle.cassandra.importing;

import org.jspecify.annotations.NullMarked;

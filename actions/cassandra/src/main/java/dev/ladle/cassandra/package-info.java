/** Imports into Cassandra, exports from it, and a job store that lives there. */
@NullMarked
package dev.ladle.cassandra;

import org.jspecify.annotations.NullMarked;

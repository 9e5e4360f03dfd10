/** A real Cassandra node for tests, in a process of its own. */
@NullMarked
package dev.ladle.cassandranode;

import org.jspecify.annotations.NullMarked;

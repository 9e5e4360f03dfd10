/** Keeps saved jobs, secrets, cursors, commits and leases in a Cassandra table. */
@NullMarked
package dev.ladle.cassandra.store;

import org.jspecify.annotations.NullMarked;

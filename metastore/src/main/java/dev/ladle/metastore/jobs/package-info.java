/** Saved jobs, secrets, cursors, commits and leases, over a small storage contract that the metastore and Cassandra implement. */
@NullMarked
package dev.ladle.metastore.jobs;

import org.jspecify.annotations.NullMarked;

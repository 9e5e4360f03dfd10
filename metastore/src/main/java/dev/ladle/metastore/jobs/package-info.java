/** Saved jobs, secrets, cursors, commits and leases, and the rules that hold for them in any storage. */
@NullMarked
package dev.ladle.metastore.jobs;

import org.jspecify.annotations.NullMarked;

package dev.ladle.app.store;

import dev.ladle.app.terminal.Subcommand;
import dev.ladle.metastore.jobs.JobStore;

/** A command on the metastore, whose job store may lie outside it. */
abstract class MetastoreSubcommand extends Subcommand {
    final JobStore jobs() {
        return ladle().installation().jobs();
    }

    /** Says what the command has not done to a job store outside the metastore. */
    final void noteShared(String predicate) {
        if (jobs().isShared()) {
            remark("The saved jobs, passwords and cursors in " + jobs().location() + " " + predicate);
        }
    }
}

package dev.ladle.app.store;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.JobName;
import dev.ladle.metastore.jobs.JobStore;
import java.util.Collection;
import java.util.stream.Stream;

/** Helps the commands that work on the job store. */
final class JobStoreAccess {
    private JobStoreAccess() {}

    static JobStore jobs(CliInvocation invocation) {
        return invocation.ladle().installation().jobs();
    }

    /** Says what a command on the metastore has not done to a job store outside it. */
    static void noteShared(CliInvocation invocation, String predicate) {
        JobStore jobs = jobs(invocation);
        if (jobs.isShared()) {
            invocation.err().println("The saved jobs, passwords and cursors in " + jobs.location() + " " + predicate);
        }
    }

    /** A job of the default group may be named without its prefix. */
    static String known(String given, Collection<String> names, String kind, String command) {
        return Stream.of(given, new JobName("", given).key())
                .filter(names::contains)
                .findFirst()
                .orElseThrow(() -> new LadleException(
                        "there is no " + kind + " '" + given + "'. 'ladle " + command + "' lists them"));
    }
}

package dev.ladle.metastore.jobs;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One execution of a saved job.
 *
 * @param run the workflow whose action executed it; absent, like the node, on the command line
 * @param rows absent if it failed, or its tool moves none
 */
public record SavedJobExecution(
        Instant started,
        Instant ended,
        boolean succeeded,
        OptionalLong rows,
        Optional<String> run,
        Optional<String> node) {}

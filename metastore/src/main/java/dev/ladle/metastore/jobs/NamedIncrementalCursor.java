package dev.ladle.metastore.jobs;

import java.time.Instant;

/** An incremental import's cursor, with its name and the time of its last move. */
public record NamedIncrementalCursor(String name, CursorValue value, Instant changed) {}

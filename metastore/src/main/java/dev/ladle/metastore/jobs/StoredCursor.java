package dev.ladle.metastore.jobs;

import java.time.Instant;

/** How far an incremental import has come. */
public record StoredCursor(String name, CursorValue value, Instant changed) {}

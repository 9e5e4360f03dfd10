package dev.ladle.cassandra.exporting;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.util.Optional;

/**
 * Which rows of a table to read, and how.
 *
 * @param where a condition in CQL
 * @param readers how many token ranges are read at once
 */
public record CqlScanOptions(Optional<String> where, DefaultConsistencyLevel consistency, int pageSize, int readers) {}

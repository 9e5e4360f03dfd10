package dev.ladle.engine.launch;

import java.util.Map;
import java.util.Optional;

/**
 * How a main application ended, as the cluster tells it.
 *
 * @param counters those of a MapReduce job that succeeded, by group and name
 */
public record MainApplicationResult(String id, Optional<String> failure, Map<String, Map<String, Long>> counters) {}

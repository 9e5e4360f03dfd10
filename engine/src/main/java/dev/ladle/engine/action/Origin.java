package dev.ladle.engine.action;

/**
 * Identifies the work that an attempt does.
 *
 * @param step the same for every attempt and rerun of this node, also when a coordinator instance is rerun as a new
 *     workflow. An incremental import keeps one window for each step
 * @param pass the idempotency key, which stays the same until the engine has recorded the node's success. A commit made
 *     under this key must not be made again. For an output check, it stays the same until the run takes another step
 */
public record Origin(String runId, String node, String step, String pass) {}

package dev.ladle.engine.action;

/**
 * Whose work an attempt is.
 *
 * @param step the same for every attempt and rerun of this node, also when a coordinator instance is rerun as a new
 *     workflow. An incremental import keeps one window for each step
 * @param pass the same until the engine has recorded the node's success. A commit made in this pass must not be made
 *     again. For an output check, the same until the run takes another step
 */
public record Origin(String runId, String node, String step, String pass) {}

package dev.ladle.app.console.graph;

/**
 * A transition between two nodes.
 *
 * @param error whether it is followed when an action fails
 * @param taken whether the run went this way
 * @param drawn an arrow that is not drawn still puts its target after its source
 */
public record GraphEdge(String from, String to, boolean error, boolean taken, boolean drawn) {}

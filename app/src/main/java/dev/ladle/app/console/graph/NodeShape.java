package dev.ladle.app.console.graph;

/**
 * A node as the layout sees it.
 *
 * @param name unique in its graph
 */
public record NodeShape(String name, int width, int height) {}

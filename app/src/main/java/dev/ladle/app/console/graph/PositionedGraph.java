package dev.ladle.app.console.graph;

import java.util.List;

/** A graph with a place for everything, in pixels from the top left corner. */
public record PositionedGraph(int width, int height, List<Box> boxes, List<Line> lines) {

    /** Where a node stands. */
    public record Box(NodeShape shape, int x, int y) {}

    /**
     * A stretch of one or more arrows.
     *
     * @param path in SVG's path syntax
     * @param head whether it ends at a node
     */
    public record Line(String path, boolean error, boolean taken, boolean head) {}

    /**
     * A node as the layout sees it.
     *
     * @param name unique in its graph
     */
    public record NodeShape(String name, int width, int height) {}

    /**
     * A transition between two nodes.
     *
     * @param error whether it is followed when an action fails
     * @param taken whether the run went this way
     * @param drawn an arrow that is not drawn still puts its target after its source
     */
    public record GraphEdge(String from, String to, boolean error, boolean taken, boolean drawn) {}
}

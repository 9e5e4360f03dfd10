package dev.ladle.app.console.graph;

import java.util.List;

/** A graph with a place for everything, in pixels from the top left corner. */
public record GraphDrawing(int width, int height, List<Box> boxes, List<Line> lines) {

    /** Where a node stands. */
    public record Box(NodeShape shape, int x, int y) {}

    /**
     * A stretch of one or more arrows.
     *
     * @param path in SVG's path syntax
     * @param head whether it ends at a node
     */
    public record Line(String path, boolean error, boolean taken, boolean head) {}
}

package dev.ladle.app.console.graph;

/** The way in which a drawing's layers follow each other. "Along" is that way, and "across" is within a layer. */
public enum LayoutDirection {
    DOWN(26, 24),
    RIGHT(12, 36);

    private final int gapAcross;
    private final int gapAlong;

    LayoutDirection(int gapAcross, int gapAlong) {
        this.gapAcross = gapAcross;
        this.gapAlong = gapAlong;
    }

    int gapAcross() {
        return gapAcross;
    }

    int gapAlong() {
        return gapAlong;
    }

    int across(NodeShape shape) {
        return this == DOWN ? shape.width() : shape.height();
    }

    int along(NodeShape shape) {
        return this == DOWN ? shape.height() : shape.width();
    }

    int x(int across, int along) {
        return this == DOWN ? across : along;
    }

    int y(int across, int along) {
        return this == DOWN ? along : across;
    }

    String point(int across, int along) {
        return x(across, along) + " " + y(across, along);
    }
}

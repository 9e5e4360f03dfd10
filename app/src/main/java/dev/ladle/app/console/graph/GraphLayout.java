package dev.ladle.app.console.graph;

import dev.ladle.app.console.graph.GraphLayers.Link;
import dev.ladle.app.console.graph.GraphLayers.Slot;
import dev.ladle.app.console.graph.PositionedGraph.GraphEdge;
import dev.ladle.app.console.graph.PositionedGraph.NodeShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Draws a graph layer by layer, each node centred on those that lead to it. The path that a run takes when nothing fails
 * stays straight, and all that handles failures is moved to one side of it.
 */
public final class GraphLayout {

    private static final int MARGIN = 16;
    private static final int LANE_WIDTH = 4;
    private static final int HEAD_ROOM = 2;
    private static final double ASIDE_WEIGHT = 1e-6;

    /** What the page shows without scrolling, on a laptop. */
    private static final int COMFORTABLE_WIDTH = 1000;

    private final GraphLayers layers;
    private final LayoutDirection direction;
    private final Map<Slot, Integer> centres = new HashMap<>();
    private final List<Band> bands = new ArrayList<>();

    /** The stretch that a layer takes along the drawing. */
    private record Band(int start, int end) {

        int middle() {
            return (start + end) / 2;
        }
    }

    private GraphLayout(GraphLayers layers, LayoutDirection direction) {
        this.layers = layers;
        this.direction = direction;
    }

    /**
     * Draws downwards, unless wide forks make that broader than drawing to the right.
     *
     * @param shapes the start first
     * @param arrows without a cycle
     */
    public static PositionedGraph of(List<NodeShape> shapes, List<GraphEdge> arrows) {
        GraphLayers layers = GraphLayers.of(shapes, arrows);
        PositionedGraph down = new GraphLayout(layers, LayoutDirection.DOWN).draw();
        if (down.width() <= COMFORTABLE_WIDTH) {
            return down;
        }
        PositionedGraph right = new GraphLayout(layers, LayoutDirection.RIGHT).draw();
        return right.width() < down.width() ? right : down;
    }

    private PositionedGraph draw() {
        layers.slots().forEach(this::place);
        int nearEdge = centres.keySet().stream()
                .mapToInt(slot -> centre(slot) - across(slot) / 2)
                .min()
                .orElseThrow();
        centres.replaceAll((slot, centre) -> centre - nearEdge + MARGIN);

        List<PositionedGraph.Box> boxes = new ArrayList<>();
        List<PositionedGraph.Line> lines = new ArrayList<>();
        int farEdge = 0;
        for (List<Slot> layer : layers.slots()) {
            for (Slot slot : layer) {
                farEdge = Math.max(farEdge, centre(slot) + across(slot) / 2);
                layers.into(slot).forEach(link -> lines.add(line(link)));
                if (!slot.lane()) {
                    int side = centre(slot) - across(slot) / 2;
                    boxes.add(new PositionedGraph.Box(
                            slot.shape(), direction.x(side, entry(slot)), direction.y(side, entry(slot))));
                }
            }
        }
        // Later lines are painted over earlier ones.
        lines.sort(Comparator.comparing(PositionedGraph.Line::taken));
        int across = farEdge + MARGIN;
        int along = bands.get(bands.size() - 1).end() + MARGIN;
        return new PositionedGraph(direction.x(across, along), direction.y(across, along), boxes, lines);
    }

    private void place(List<Slot> layer) {
        Map<Slot, Double> wanted = layer.stream().collect(Collectors.toMap(slot -> slot, this::wantedCentre));
        List<Slot> ordered = layer.stream()
                .sorted(Comparator.comparing(Slot::aside).thenComparing(slot -> wanted.getOrDefault(slot, 0.0)))
                .toList();
        List<Integer> found = RowSpacing.centres(ordered.stream()
                .map(slot -> new RowSpacing.Wish(
                        wanted.getOrDefault(slot, 0.0),
                        across(slot) + direction.gapAcross,
                        slot.aside() ? ASIDE_WEIGHT : 1))
                .toList());
        for (int index = 0; index < ordered.size(); index++) {
            centres.put(ordered.get(index), found.get(index));
        }
        int start = bands.isEmpty() ? MARGIN : bands.get(bands.size() - 1).end() + gapBefore(layer);
        bands.add(new Band(
                start, start + layer.stream().mapToInt(this::along).max().orElseThrow()));
    }

    /** Lines that fan out widely need more room, or they run together. */
    private int gapBefore(List<Slot> layer) {
        int widestBend = layer.stream()
                .flatMap(slot -> layers.into(slot).stream())
                .mapToInt(link -> Math.abs(centre(link.from()) - centre(link.to())))
                .max()
                .orElse(0);
        return direction.gapAlong + Math.min(direction.gapAlong, widestBend / 16);
    }

    private double wantedCentre(Slot slot) {
        List<Link> links = layers.into(slot);
        if (slot.aside()) {
            // The outermost, so that a trunk runs straight on while others join it.
            return links.stream().mapToInt(link -> centre(link.from())).max().orElse(0);
        }
        IntSummaryStatistics sources = links.stream()
                .filter(link -> !link.error() && !link.from().aside())
                .mapToInt(link -> centre(link.from()))
                .summaryStatistics();
        return sources.getCount() == 0 ? 0 : (sources.getMin() + sources.getMax()) / 2.0;
    }

    /** Bends only between the layers, where no node stands. */
    private PositionedGraph.Line line(Link link) {
        int from = centre(link.from());
        int to = centre(link.to());
        int bendStart = band(link.from()).end();
        int bendEnd = band(link.to()).start() - direction.gapAlong / 4;
        int bendMiddle = (bendStart + bendEnd) / 2;
        boolean head = !link.to().lane();
        String path = "M" + direction.point(from, entry(link.from()) + along(link.from()))
                + "L" + direction.point(from, bendStart)
                + "C" + direction.point(from, bendMiddle)
                + " " + direction.point(to, bendMiddle)
                + " " + direction.point(to, bendEnd)
                + "L" + direction.point(to, entry(link.to()) - (head ? HEAD_ROOM : 0));
        return new PositionedGraph.Line(path, link.error(), link.taken(), head);
    }

    private Band band(Slot slot) {
        return bands.get(slot.layer());
    }

    private int entry(Slot slot) {
        return band(slot).middle() - along(slot) / 2;
    }

    private int centre(Slot slot) {
        return Objects.requireNonNull(centres.get(slot));
    }

    private int across(Slot slot) {
        return slot.lane() ? LANE_WIDTH : direction.across(slot.shape());
    }

    private int along(Slot slot) {
        return slot.lane() ? 0 : direction.along(slot.shape());
    }

    /** The way in which a drawing's layers follow each other. "Along" is that way, and "across" is within a layer. */
    private enum LayoutDirection {
        DOWN(26, 24),
        RIGHT(12, 36);

        final int gapAcross;
        final int gapAlong;

        LayoutDirection(int gapAcross, int gapAlong) {
            this.gapAcross = gapAcross;
            this.gapAlong = gapAlong;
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

    /** Places items in a row as near as possible to their preferred positions, keeping their order and never overlapping. */
    private static final class RowSpacing {

        private RowSpacing() {}

        /**
         * One thing in the row.
         *
         * @param size includes the gap to its neighbours
         * @param weight the cost of moving it
         */
        record Wish(double centre, int size, double weight) {}

        /** Neighbours that touch, and so move as one. */
        private record Block(int count, double weight, double shift) {

            Block joinedTo(Block next) {
                double both = weight + next.weight;
                return new Block(count + next.count, both, (shift * weight + next.shift * next.weight) / both);
            }
        }

        /** The centres with the least weighted squared distance from the wishes, found by pooling adjacent violators. */
        static List<Integer> centres(List<Wish> wishes) {
            List<Double> packed = new ArrayList<>();
            Deque<Block> blocks = new ArrayDeque<>();
            double edge = 0;
            for (Wish wish : wishes) {
                double centre = edge + wish.size() / 2.0;
                packed.add(centre);
                edge += wish.size();
                Block block = new Block(1, wish.weight(), wish.centre() - centre);
                while (!blocks.isEmpty() && blocks.getLast().shift() > block.shift()) {
                    block = blocks.removeLast().joinedTo(block);
                }
                blocks.addLast(block);
            }
            List<Integer> centres = new ArrayList<>();
            for (Block block : blocks) {
                for (int member = 0; member < block.count(); member++) {
                    centres.add((int) Math.round(packed.get(centres.size()) + block.shift()));
                }
            }
            return centres;
        }
    }
}

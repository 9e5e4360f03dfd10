package dev.ladle.app.console.graph;

import dev.ladle.app.console.graph.PositionedGraph.GraphEdge;
import dev.ladle.app.console.graph.PositionedGraph.NodeShape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A graph cut into layers, so that every link joins one layer to the next. An arrow that skips layers passes through a
 * lane in each, which it shares with like arrows to the same node: twenty error transitions become one trunk.
 */
record GraphLayers(List<List<Slot>> slots, Map<Slot, List<Link>> incoming) {

    /**
     * A place in a layer.
     *
     * @param shape the node that stands here, or that the lane leads to
     * @param aside whether only a failure leads here
     * @param taken tells apart the lanes to one node
     */
    record Slot(NodeShape shape, int layer, boolean lane, boolean aside, boolean taken) {}

    /** A step from one layer to the next. */
    record Link(Slot from, Slot to, boolean error, boolean taken) {}

    /** The graph must have no cycle, and its first shape must be the start. */
    static GraphLayers of(List<NodeShape> shapes, List<GraphEdge> arrows) {
        Map<String, List<GraphEdge>> outgoing = arrows.stream().collect(Collectors.groupingBy(GraphEdge::from));
        Map<String, Integer> depths = depths(shapes.get(0).name(), arrows, outgoing);
        Set<String> mainRoad = reachedWithoutError(shapes.get(0).name(), outgoing);

        Map<String, Slot> nodes = new LinkedHashMap<>();
        for (NodeShape shape : shapes) {
            int layer = depths.getOrDefault(shape.name(), 0);
            nodes.put(shape.name(), new Slot(shape, layer, false, !mainRoad.contains(shape.name()), false));
        }
        Set<Link> links = new LinkedHashSet<>();
        for (GraphEdge arrow : arrows) {
            if (arrow.drawn()) {
                route(
                        arrow,
                        Objects.requireNonNull(nodes.get(arrow.from())),
                        Objects.requireNonNull(nodes.get(arrow.to())),
                        links);
            }
        }

        // In the order of the links first, so that a fork's paths stand as the definition lists them.
        Map<Integer, List<Slot>> layers = Stream.concat(links.stream().map(Link::to), nodes.values().stream())
                .distinct()
                .collect(Collectors.groupingBy(Slot::layer, TreeMap::new, Collectors.toList()));
        return new GraphLayers(List.copyOf(layers.values()), links.stream().collect(Collectors.groupingBy(Link::to)));
    }

    List<Link> into(Slot slot) {
        return incoming.getOrDefault(slot, List.of());
    }

    private static void route(GraphEdge arrow, Slot source, Slot target, Set<Link> links) {
        Slot previous = source;
        for (int layer = source.layer() + 1; layer < target.layer(); layer++) {
            Slot lane = new Slot(target.shape(), layer, true, arrow.error() || source.aside(), arrow.taken());
            links.add(new Link(previous, lane, arrow.error(), arrow.taken()));
            previous = lane;
        }
        links.add(new Link(previous, target, arrow.error(), arrow.taken()));
    }

    /** The length of the longest way to each node. */
    private static Map<String, Integer> depths(
            String start, List<GraphEdge> arrows, Map<String, List<GraphEdge>> outgoing) {
        Map<String, Integer> unseenArrows = new HashMap<>();
        arrows.forEach(arrow -> unseenArrows.merge(arrow.to(), 1, Integer::sum));
        Map<String, Integer> depths = new HashMap<>();
        Deque<String> ready = new ArrayDeque<>(List.of(start));
        while (!ready.isEmpty()) {
            String node = ready.remove();
            for (GraphEdge arrow : outgoing.getOrDefault(node, List.of())) {
                depths.merge(arrow.to(), depths.getOrDefault(node, 0) + 1, Math::max);
                if (unseenArrows.merge(arrow.to(), -1, Integer::sum) == 0) {
                    ready.add(arrow.to());
                }
            }
        }
        return depths;
    }

    private static Set<String> reachedWithoutError(String start, Map<String, List<GraphEdge>> outgoing) {
        Set<String> reached = new HashSet<>(Set.of(start));
        Deque<String> open = new ArrayDeque<>(reached);
        while (!open.isEmpty()) {
            for (GraphEdge arrow : outgoing.getOrDefault(open.remove(), List.of())) {
                if (!arrow.error() && reached.add(arrow.to())) {
                    open.add(arrow.to());
                }
            }
        }
        return reached;
    }
}

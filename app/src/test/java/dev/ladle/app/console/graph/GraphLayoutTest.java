package dev.ladle.app.console.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.console.graph.PositionedGraph.Box;
import dev.ladle.app.console.graph.PositionedGraph.GraphEdge;
import dev.ladle.app.console.graph.PositionedGraph.NodeShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GraphLayoutTest {
    @Property(tries = 200, seed = "7")
    void nodesNeverOverlapOrLeaveTheDrawingAndArrowsNeverPointBack(@ForAll long seed) {
        Random random = new Random(seed);
        List<NodeShape> shapes = IntStream.range(0, 2 + random.nextInt(30))
                .mapToObj(index -> new NodeShape("n" + index, 60 + 2 * random.nextInt(75), 28 + 2 * random.nextInt(12)))
                .toList();
        List<GraphEdge> arrows = new ArrayList<>();
        for (int to = 1; to < shapes.size(); to++) {
            for (int from : random.ints(1 + random.nextInt(3), 0, to).distinct().toArray()) {
                arrows.add(new GraphEdge(
                        "n" + from, "n" + to, random.nextInt(4) == 0, random.nextBoolean(), random.nextInt(8) > 0));
            }
        }

        PositionedGraph drawing = GraphLayout.of(shapes, arrows);

        assertThat(drawing.boxes()).map(Box::shape).containsExactlyInAnyOrderElementsOf(shapes);
        for (Box box : drawing.boxes()) {
            assertThat(box.x()).isBetween(0, drawing.width() - box.shape().width());
            assertThat(box.y()).isBetween(0, drawing.height() - box.shape().height());
            assertThat(drawing.boxes())
                    .filteredOn(other ->
                            !above(box, other) && !above(other, box) && !leftOf(box, other) && !leftOf(other, box))
                    .containsExactly(box);
        }
        assertThat(arrows)
                .satisfiesAnyOf(
                        all -> assertThat(all)
                                .allMatch(arrow -> above(box(drawing, arrow.from()), box(drawing, arrow.to()))),
                        all -> assertThat(all)
                                .allMatch(arrow -> leftOf(box(drawing, arrow.from()), box(drawing, arrow.to()))));
    }

    @Test
    void aChainStaysStraightAndItsErrorsShareOneTrunk() {
        int length = 40;
        List<NodeShape> shapes = Stream.concat(
                        IntStream.rangeClosed(0, length).mapToObj(index -> "n" + index), Stream.of("fail"))
                .map(name -> new NodeShape(name, 200, 50))
                .toList();
        List<GraphEdge> arrows = IntStream.range(0, length)
                .boxed()
                .flatMap(index -> Stream.of(
                        new GraphEdge("n" + index, "n" + (index + 1), false, false, true),
                        new GraphEdge("n" + index, "fail", true, false, true)))
                .toList();

        PositionedGraph drawing = GraphLayout.of(shapes, arrows);

        assertThat(drawing.boxes())
                .filteredOn(box -> !box.shape().name().equals("fail"))
                .map(Box::x)
                .containsOnly(box(drawing, "n0").x());
        assertThat(box(drawing, "fail").x()).isGreaterThan(box(drawing, "n0").x());
        assertThat(drawing.lines()).filteredOn(PositionedGraph.Line::error).hasSize(2 * length - 1);
    }

    @Test
    void aWideForkIsDrawnToTheRightWithItsPathsInOrder() {
        List<String> paths =
                IntStream.range(0, 12).mapToObj(index -> "table" + index).toList();
        List<NodeShape> shapes = Stream.of(List.of("fork", "join"), paths)
                .flatMap(List::stream)
                .map(name -> new NodeShape(name, 200, 50))
                .toList();
        List<GraphEdge> arrows = paths.stream()
                .flatMap(path -> Stream.of(
                        new GraphEdge("fork", path, false, true, true), new GraphEdge(path, "join", false, true, true)))
                .toList();

        PositionedGraph drawing = GraphLayout.of(shapes, arrows);

        assertThat(paths.stream().map(path -> box(drawing, path).y()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(box(drawing, "join").y()).isEqualTo(box(drawing, "fork").y());
    }

    private static Box box(PositionedGraph drawing, String name) {
        return drawing.boxes().stream()
                .filter(box -> box.shape().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static boolean above(Box upper, Box lower) {
        return upper.y() + upper.shape().height() < lower.y();
    }

    private static boolean leftOf(Box left, Box right) {
        return left.x() + left.shape().width() < right.x();
    }
}

package dev.ladle.transfer.cursor;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A set of check values.
 *
 * @param edges in rising order: each range's start, then its end
 */
public record Ranges(List<Cut> edges) {
    public static final Ranges NONE = new Ranges(List.of());

    public Ranges {
        edges = List.copyOf(edges);
    }

    public static Ranges between(Cut from, Cut to) {
        return to.above(from) ? new Ranges(List.of(from, to)) : NONE;
    }

    public static Ranges above(Cut from) {
        return between(from, Cut.HIGHEST);
    }

    public static Ranges below(Cut to) {
        return between(Cut.LOWEST, to);
    }

    static Ranges points(Collection<BigDecimal> values) {
        return new Ranges(new TreeSet<>(values)
                .stream()
                        .flatMap(value -> Stream.of(Cut.before(value), Cut.after(value)))
                        .toList());
    }

    /** Joins sets that come in rising order and do not overlap. */
    static Ranges joined(List<Ranges> parts) {
        List<Cut> edges = new ArrayList<>();
        for (Ranges part : parts) {
            boolean touches = !part.isEmpty()
                    && !edges.isEmpty()
                    && edges.get(edges.size() - 1).equals(part.start());
            if (touches) {
                edges.remove(edges.size() - 1);
            }
            edges.addAll(part.edges.subList(touches ? 1 : 0, part.edges.size()));
        }
        return new Ranges(edges);
    }

    public boolean isEmpty() {
        return edges.isEmpty();
    }

    public int count() {
        return edges.size() / 2;
    }

    public boolean contains(BigDecimal value) {
        return holdsAbove(Cut.before(value));
    }

    public Ranges union(Ranges other) {
        return combine(other, (here, there) -> here || there);
    }

    public Ranges intersect(Ranges other) {
        return combine(other, (here, there) -> here && there);
    }

    public Ranges minus(Ranges other) {
        return combine(other, (here, there) -> here && !there);
    }

    Cut from(int range) {
        return edges.get(2 * range);
    }

    Cut to(int range) {
        return edges.get(2 * range + 1);
    }

    Cut start() {
        return isEmpty() ? Cut.HIGHEST : from(0);
    }

    /** Without the ranges that lie between two neighbouring whole numbers. */
    Ranges holdingIntegers() {
        return new Ranges(IntStream.range(0, count())
                .filter(range -> !(from(range).side() == Cut.Side.AFTER
                        && to(range).equals(Cut.before(from(range).value().add(BigDecimal.ONE)))))
                .boxed()
                .flatMap(range -> Stream.of(from(range), to(range)))
                .toList());
    }

    boolean holdsAbove(Cut cut) {
        int found = Collections.binarySearch(edges, cut);
        int edgesPassed = found >= 0 ? found + 1 : -found - 1;
        return edgesPassed % 2 == 1;
    }

    private Ranges combine(Ranges other, BinaryOperator<Boolean> rule) {
        TreeSet<Cut> cuts = new TreeSet<>(edges);
        cuts.addAll(other.edges);
        List<Cut> result = new ArrayList<>();
        for (Cut cut : cuts) {
            boolean inside = result.size() % 2 == 1;
            if (rule.apply(holdsAbove(cut), other.holdsAbove(cut)) != inside) {
                result.add(cut);
            }
        }
        return new Ranges(result);
    }
}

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
 * A set of check values, as ranges that do not overlap.
 *
 * @param edges the start and end of each range, in ascending order
 */
public record CheckValueRanges(List<Bound> edges) {
    public static final CheckValueRanges NONE = new CheckValueRanges(List.of());

    public CheckValueRanges {
        edges = List.copyOf(edges);
    }

    public static CheckValueRanges between(Bound from, Bound to) {
        return to.above(from) ? new CheckValueRanges(List.of(from, to)) : NONE;
    }

    public static CheckValueRanges above(Bound from) {
        return between(from, Bound.HIGHEST);
    }

    public static CheckValueRanges below(Bound to) {
        return between(Bound.LOWEST, to);
    }

    /** The values from one integer to another, both included. */
    static CheckValueRanges closed(long least, long greatest) {
        return between(Bound.before(BigDecimal.valueOf(least)), Bound.after(BigDecimal.valueOf(greatest)));
    }

    static CheckValueRanges points(Collection<BigDecimal> values) {
        return new CheckValueRanges(new TreeSet<>(values)
                .stream()
                        .flatMap(value -> Stream.of(Bound.before(value), Bound.after(value)))
                        .toList());
    }

    /** The union of sets that are in ascending order and do not overlap, in linear time. */
    static CheckValueRanges joined(List<CheckValueRanges> parts) {
        List<Bound> edges = new ArrayList<>();
        for (CheckValueRanges part : parts) {
            boolean touches = !part.isEmpty()
                    && !edges.isEmpty()
                    && edges.get(edges.size() - 1).equals(part.start());
            if (touches) {
                edges.remove(edges.size() - 1);
            }
            edges.addAll(part.edges.subList(touches ? 1 : 0, part.edges.size()));
        }
        return new CheckValueRanges(edges);
    }

    public boolean isEmpty() {
        return edges.isEmpty();
    }

    public int count() {
        return edges.size() / 2;
    }

    public boolean contains(BigDecimal value) {
        return containsJustAbove(Bound.before(value));
    }

    public CheckValueRanges union(CheckValueRanges other) {
        return combine(other, (here, there) -> here || there);
    }

    public CheckValueRanges intersect(CheckValueRanges other) {
        return combine(other, (here, there) -> here && there);
    }

    public CheckValueRanges minus(CheckValueRanges other) {
        return combine(other, (here, there) -> here && !there);
    }

    Bound from(int range) {
        return edges.get(2 * range);
    }

    Bound to(int range) {
        return edges.get(2 * range + 1);
    }

    Bound start() {
        return isEmpty() ? Bound.HIGHEST : from(0);
    }

    /** Drops each range that lies between two consecutive integers, and so contains none. */
    CheckValueRanges containingIntegers() {
        return new CheckValueRanges(IntStream.range(0, count())
                .filter(range -> !(from(range).side() == Bound.Side.AFTER
                        && to(range).equals(Bound.before(from(range).value().add(BigDecimal.ONE)))))
                .boxed()
                .flatMap(range -> Stream.of(from(range), to(range)))
                .toList());
    }

    boolean containsJustAbove(Bound bound) {
        int found = Collections.binarySearch(edges, bound);
        int edgesPassed = found >= 0 ? found + 1 : -found - 1;
        return edgesPassed % 2 == 1;
    }

    private CheckValueRanges combine(CheckValueRanges other, BinaryOperator<Boolean> rule) {
        TreeSet<Bound> bounds = new TreeSet<>(edges);
        bounds.addAll(other.edges);
        List<Bound> result = new ArrayList<>();
        for (Bound bound : bounds) {
            boolean inside = result.size() % 2 == 1;
            if (rule.apply(containsJustAbove(bound), other.containsJustAbove(bound)) != inside) {
                result.add(bound);
            }
        }
        return new CheckValueRanges(result);
    }
}

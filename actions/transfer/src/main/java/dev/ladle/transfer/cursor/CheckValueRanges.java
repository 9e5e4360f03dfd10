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
public record CheckValueRanges(List<CheckValueBound> edges) {
    public static final CheckValueRanges NONE = new CheckValueRanges(List.of());

    public CheckValueRanges {
        edges = List.copyOf(edges);
    }

    public static CheckValueRanges between(CheckValueBound from, CheckValueBound to) {
        return to.above(from) ? new CheckValueRanges(List.of(from, to)) : NONE;
    }

    public static CheckValueRanges above(CheckValueBound from) {
        return between(from, CheckValueBound.HIGHEST);
    }

    public static CheckValueRanges below(CheckValueBound to) {
        return between(CheckValueBound.LOWEST, to);
    }

    /** The values from one integer to another, both included. */
    static CheckValueRanges closed(long least, long greatest) {
        return between(
                CheckValueBound.before(BigDecimal.valueOf(least)), CheckValueBound.after(BigDecimal.valueOf(greatest)));
    }

    static CheckValueRanges points(Collection<BigDecimal> values) {
        return new CheckValueRanges(new TreeSet<>(values)
                .stream()
                        .flatMap(value -> Stream.of(CheckValueBound.before(value), CheckValueBound.after(value)))
                        .toList());
    }

    /** The union of sets that are in ascending order and do not overlap, in linear time. */
    static CheckValueRanges joined(List<CheckValueRanges> parts) {
        List<CheckValueBound> edges = new ArrayList<>();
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
        return containsJustAbove(CheckValueBound.before(value));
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

    CheckValueBound from(int range) {
        return edges.get(2 * range);
    }

    CheckValueBound to(int range) {
        return edges.get(2 * range + 1);
    }

    CheckValueBound start() {
        return isEmpty() ? CheckValueBound.HIGHEST : from(0);
    }

    /** Drops each range that lies between two consecutive integers, and so contains none. */
    CheckValueRanges containingIntegers() {
        return new CheckValueRanges(IntStream.range(0, count())
                .filter(range -> !(from(range).side() == CheckValueBound.Side.AFTER
                        && to(range)
                                .equals(CheckValueBound.before(
                                        from(range).value().add(BigDecimal.ONE)))))
                .boxed()
                .flatMap(range -> Stream.of(from(range), to(range)))
                .toList());
    }

    boolean containsJustAbove(CheckValueBound bound) {
        int found = Collections.binarySearch(edges, bound);
        int edgesPassed = found >= 0 ? found + 1 : -found - 1;
        return edgesPassed % 2 == 1;
    }

    private CheckValueRanges combine(CheckValueRanges other, BinaryOperator<Boolean> rule) {
        TreeSet<CheckValueBound> bounds = new TreeSet<>(edges);
        bounds.addAll(other.edges);
        List<CheckValueBound> result = new ArrayList<>();
        for (CheckValueBound bound : bounds) {
            boolean inside = result.size() % 2 == 1;
            if (rule.apply(containsJustAbove(bound), other.containsJustAbove(bound)) != inside) {
                result.add(bound);
            }
        }
        return new CheckValueRanges(result);
    }
}

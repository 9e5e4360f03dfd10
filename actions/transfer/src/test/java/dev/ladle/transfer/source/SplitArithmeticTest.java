package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.row.Kind;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SplitArithmeticTest {
    @Property(seed = "1", tries = 300)
    void cutsRiseWithinTheBounds(
            @ForAll long one, @ForAll long other, @ForAll @IntRange(min = 1, max = 40) int mappers) {
        SplitKeyIntegerMapping axis = SplitKeyIntegerMapping.between(
                        Kind.LONG, Long.toString(Math.min(one, other)), Long.toString(Math.max(one, other)))
                .orElseThrow();
        List<BigInteger> cuts = axis.evenCuts(mappers);
        assertThat(cuts)
                .isSorted()
                .doesNotHaveDuplicates()
                .hasSizeLessThanOrEqualTo(mappers)
                .allMatch(cut -> cut.compareTo(axis.low()) > 0 && cut.compareTo(axis.high()) <= 0);
    }

    @Property(seed = "2", tries = 30)
    void balancingEvensOutAClusterAnywhere(
            @ForAll @IntRange(min = 0, max = 1_000_000_000) int start, @ForAll @IntRange(min = 2, max = 8) int mappers)
            throws SQLException {
        SplitBalancer.Estimator cluster = (from, to) ->
                Math.max(0, Math.min(to.longValue(), start + 1_000_000L) - Math.max(from.longValue(), start));
        SplitKeyIntegerMapping axis = SplitKeyIntegerMapping.between(Kind.LONG, "0", "1000000000000000000")
                .orElseThrow();
        List<BigInteger> edges = new ArrayList<>(new SplitBalancer(cluster).improve(axis, axis.evenCuts(mappers)));
        edges.add(0, axis.low());
        edges.add(axis.high());
        assertThat(edges).hasSize(mappers + 1);
        for (int range = 0; range < mappers; range++) {
            assertThat(cluster.rows(edges.get(range), edges.get(range + 1))).isLessThan(1_100_000L / mappers);
        }
    }
}

package dev.ladle.transfer.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** Sets the bounded structures of a cursor against plain sets. */
class CheckValueRangesTest {
    private static CheckValueRanges spans(List<Integer> starts) {
        return starts.stream()
                .map(start -> CheckValueRanges.between(
                        CheckValueBound.after(number(start)), CheckValueBound.before(number(start + 4))))
                .reduce(CheckValueRanges.NONE, CheckValueRanges::union);
    }

    private static BigDecimal number(long value) {
        return BigDecimal.valueOf(value);
    }

    @Property(seed = "1", tries = 200)
    void setOperationsAgreeWithMembership(
            @ForAll @Size(max = 8) List<@IntRange(max = 40) Integer> these,
            @ForAll @Size(max = 8) List<@IntRange(max = 40) Integer> those) {
        for (int value = -1; value < 46; value++) {
            int at = value;
            boolean here = these.stream().anyMatch(start -> start < at && at < start + 4);
            boolean there = those.stream().anyMatch(start -> start < at && at < start + 4);
            assertThat(spans(these).union(spans(those)).contains(number(at))).isEqualTo(here || there);
            assertThat(spans(these).intersect(spans(those)).contains(number(at)))
                    .isEqualTo(here && there);
            assertThat(spans(these).minus(spans(those)).contains(number(at))).isEqualTo(here && !there);
        }
    }
}

package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FingerprintSetTest {
    @Test
    void remembersMoreThanItKeepsOnTheHeap() throws IOException {
        FingerprintSet set = new FingerprintSet();
        long[] values = new SplittableRandom(1).longs(2_000_000).toArray();
        long added = 0;
        for (long value : values) {
            added += set.add(value) ? 1 : 0;
        }

        assertThat(added).isEqualTo(values.length);
        assertThat(Arrays.stream(values).allMatch(set::contains)).isTrue();
        assertThat(new SplittableRandom(2).longs(100_000).noneMatch(set::contains))
                .isTrue();
        assertThat(set.add(values[0])).isFalse();
    }
}

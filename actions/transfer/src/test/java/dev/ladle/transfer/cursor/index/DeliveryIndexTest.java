package dev.ladle.transfer.cursor.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.commit.CursorStatePageStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryIndexTest {
    private static final long SEED = Long.getLong("seed", 20240229);

    private final Random random = new Random(SEED);
    private final Map<String, String> stored = new HashMap<>();
    private final CursorStatePageStore pages = new CursorStatePageStore() {
        @Override
        public Set<String> names() {
            return stored.keySet();
        }

        @Override
        public String read(String name) {
            return stored.get(name);
        }

        @Override
        public void write(Map<String, String> more) {
            more.forEach((name, page) -> assertThat(stored.put(name, page)).isNull());
        }

        @Override
        public void retain(Set<String> names) {
            stored.keySet().retainAll(names);
        }
    };

    private DeliveryIndexEntry entry() {
        long value = random.nextInt(20) == 0
                ? DeliveryIndexEntry.NULL
                : random.nextLong(-300, 300) << random.nextInt(2) * 50;
        return new DeliveryIndexEntry(
                value, random.nextLong() >> random.nextInt(64), random.nextInt(3), random.nextInt(-3, 4));
    }

    private static List<DeliveryIndexEntry> all(DeliveryIndexIterator stream) {
        List<DeliveryIndexEntry> entries = new ArrayList<>();
        stream.forEach(entries::add);
        return entries;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSorterGivesBackMoreEntriesThanItHoldsInMemory(boolean inOrder) throws IOException {
        List<DeliveryIndexEntry> entries =
                Stream.generate(this::entry).limit(20_000).toList();
        List<DeliveryIndexEntry> sorted = entries.stream().sorted().toList();
        try (DeliveryIndexEntrySorter sorter = new DeliveryIndexEntrySorter(4500)) {
            (inOrder ? sorted : entries).forEach(sorter::add);

            assertThat(all(sorter.sorted())).isEqualTo(sorted);
            assertThat(all(sorter.sorted())).isEqualTo(sorted);
        }
    }

    @Test
    void anIndexHoldsWhatWasAddedAndNotRemovedEachInItsSegment() {
        List<DeliveryIndexEntry> expected = new ArrayList<>();
        DeliveryIndex index = DeliveryIndex.EMPTY;
        for (int round = 0; round < 30; round++) {
            List<DeliveryIndexEntry> removed =
                    expected.stream().filter(any -> random.nextInt(40) == 0).toList();
            List<DeliveryIndexEntry> added = Stream.generate(this::entry)
                    .limit(random.nextInt(200))
                    .sorted()
                    .toList();
            removed.forEach(expected::remove);
            expected.addAll(added);
            Collections.sort(expected);

            index = new DeliveryIndexWriter(pages, 40)
                    .apply(
                            index,
                            new DeliveryIndexWriter.Changes(
                                    DeliveryIndexIterator.of(added),
                                    DeliveryIndexIterator.of(removed),
                                    value -> false,
                                    UnaryOperator.identity()));
            pages.retain(index.pageNames());

            List<DeliveryIndexEntry> found = new ArrayList<>();
            for (int number = 0; number <= index.top(); number++) {
                for (DeliveryIndexEntry entry : all(index.entries(number, pages))) {
                    assertThat(index.segmentOf(entry.value())).isEqualTo(number);
                    found.add(entry);
                }
            }
            assertThat(found).as("seed %d, round %d", SEED, round).isEqualTo(expected);
        }
        assertThat(stored).isNotEmpty();
    }

    @Test
    void aSetGivesUpEachOfEqualRowsOnce() {
        DeliveryIndexEntry row = new DeliveryIndexEntry(1, 2, 3, 0);
        RowDigestMultiset.Builder builder = new RowDigestMultiset.Builder();
        Stream.of(row, row, new DeliveryIndexEntry(1, 5, 6, 0).withoutContent()).forEach(builder::add);
        RowDigestMultiset set = new RowDigestMultiset(builder.build());

        assertThat(Stream.of(row, row, row, new DeliveryIndexEntry(1, 5, 7, 0), new DeliveryIndexEntry(1, 5, 6, 0))
                        .map(set::take))
                .containsExactly(true, true, false, true, false);
    }
}

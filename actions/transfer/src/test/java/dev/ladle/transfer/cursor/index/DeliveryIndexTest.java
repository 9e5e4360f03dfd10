package dev.ladle.transfer.cursor.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.commit.CheckpointPages;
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
    private final CheckpointPages pages = new CheckpointPages() {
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

    private IndexEntry entry() {
        long value = random.nextInt(20) == 0 ? IndexEntry.NULL : random.nextLong(-300, 300) << random.nextInt(2) * 50;
        return new IndexEntry(value, random.nextLong() >> random.nextInt(64), random.nextInt(3), random.nextInt(-3, 4));
    }

    private static List<IndexEntry> all(EntryStream stream) {
        List<IndexEntry> entries = new ArrayList<>();
        stream.forEach(entries::add);
        return entries;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSorterGivesBackMoreEntriesThanItHoldsInMemory(boolean inOrder) throws IOException {
        List<IndexEntry> entries = Stream.generate(this::entry).limit(20_000).toList();
        List<IndexEntry> sorted = entries.stream().sorted().toList();
        try (EntrySorter sorter = new EntrySorter(4500)) {
            (inOrder ? sorted : entries).forEach(sorter::add);

            assertThat(all(sorter.sorted())).isEqualTo(sorted);
            assertThat(all(sorter.sorted())).isEqualTo(sorted);
        }
    }

    @Test
    void anIndexHoldsWhatWasAddedAndNotRemovedEachInItsSegment() {
        List<IndexEntry> expected = new ArrayList<>();
        DeliveryIndex index = DeliveryIndex.EMPTY;
        for (int round = 0; round < 30; round++) {
            List<IndexEntry> removed =
                    expected.stream().filter(any -> random.nextInt(40) == 0).toList();
            List<IndexEntry> added = Stream.generate(this::entry)
                    .limit(random.nextInt(200))
                    .sorted()
                    .toList();
            removed.forEach(expected::remove);
            expected.addAll(added);
            Collections.sort(expected);

            index = new IndexWriter(pages, 40)
                    .apply(
                            index,
                            new IndexWriter.Changes(
                                    EntryStream.of(added),
                                    EntryStream.of(removed),
                                    value -> false,
                                    UnaryOperator.identity()));
            pages.retain(index.pageNames());

            List<IndexEntry> found = new ArrayList<>();
            for (int number = 0; number <= index.top(); number++) {
                for (IndexEntry entry : all(index.entries(number, pages))) {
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
        IndexEntry row = new IndexEntry(1, 2, 3, 0);
        EntrySet.Builder builder = new EntrySet.Builder();
        Stream.of(row, row, new IndexEntry(1, 5, 6, 0).withoutContent()).forEach(builder::add);
        EntrySet set = new EntrySet(builder.build());

        assertThat(Stream.of(row, row, row, new IndexEntry(1, 5, 7, 0), new IndexEntry(1, 5, 6, 0))
                        .map(set::take))
                .containsExactly(true, true, false, true, false);
    }
}

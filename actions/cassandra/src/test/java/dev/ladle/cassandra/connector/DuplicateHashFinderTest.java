package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DuplicateHashFinderTest {
    @Test
    void findsRepeatsAcrossSeveralFiles() throws IOException {
        try (DuplicateHashFinder hashes = new DuplicateHashFinder(10_000, 1000)) {
            for (long hash = -5000; hash < 5000; hash++) {
                hashes.add(hash);
            }
            hashes.add(-17);
            hashes.add(4999);

            assertThat(hashes.find()).containsExactlyInAnyOrder(-17L, 4999L);
        }
    }
}

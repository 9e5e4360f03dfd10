package dev.ladle.testing.jobs;

import static dev.ladle.testing.jobs.Steps.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.jobs.KeyValueStorage;
import dev.ladle.metastore.jobs.KeyValueStorage.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract of {@link KeyValueStorage}. */
interface StorageBehaviour extends Bench {
    KeyValueNamespace NAMESPACE = new KeyValueNamespace("test", true);

    @Test
    default void aTransactionSeesItsOwnChangesAndAFailedOneLeavesNone() {
        List.of("1", "2", "3", "5").forEach(key -> storage().put(NAMESPACE, key, "old"));
        storage().put(NAMESPACE.of("other"), "4", "old");

        assertThatThrownBy(() -> storage().atomically(() -> {
                    storage().delete(NAMESPACE, "2");
                    storage().put(NAMESPACE, "3", "new");
                    storage().atomically(() -> {
                        storage().put(NAMESPACE, "6", "new");
                        return true;
                    });
                    assertThat(storage().get(NAMESPACE, "2")).isEmpty();
                    assertThat(storage().get(NAMESPACE, "6")).contains("new");
                    assertThat(storage().page(NAMESPACE, "1", 2))
                            .containsExactly(new Entry("3", "new"), new Entry("5", "old"));
                    throw new IllegalStateException("stop");
                }))
                .hasMessage("stop");
        assertThat(storage().page(NAMESPACE, "", 9))
                .map(entry -> entry.key() + entry.content())
                .containsExactly("1old", "2old", "3old", "5old");
    }

    @Test
    default void anyTextIsAKeyAndPagesBringEachOnce() {
        List<String> keys =
                List.of("a", "A", "a b", "ab", "it's", "\"; DROP TABLE x; --", "é", "\uFF5E", "🥄", "%", "?");
        keys.forEach(key -> storage().put(NAMESPACE.of("it's"), key, key));

        List<String> found = new ArrayList<>();
        for (List<Entry> page = storage().page(NAMESPACE.of("it's"), "", 2);
                !page.isEmpty();
                page = storage()
                        .page(NAMESPACE.of("it's"), page.get(page.size() - 1).key(), 2)) {
            page.forEach(entry -> found.add(entry.content()));
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    default void racingProcessesLoseNoUpdateAndSeeNoHalfOfOne() {
        List<KeyValueStorage> processes =
                List.of(storage(), backend().connect(), backend().connect());

        List<List<Integer>> seen = together(
                processes.size(),
                i -> IntStream.range(0, 15)
                        .mapToObj(round -> increment(processes.get(i)))
                        .toList());

        assertThat(seen.stream().flatMap(List::stream).sorted())
                .containsExactlyElementsOf(IntStream.range(0, 45).boxed().toList());
    }

    @Test
    default void anInterruptedCallerStillWrites() {
        Thread.currentThread().interrupt();
        increment(storage());

        assertThat(Thread.interrupted()).isTrue();
        assertThat(storage().get(NAMESPACE, "left")).contains("1");
    }

    private static int increment(KeyValueStorage on) {
        return on.atomically(() -> {
            int left = Integer.parseInt(on.get(NAMESPACE, "left").orElse("0"));
            if (left != Integer.parseInt(on.get(NAMESPACE, "right").orElse("0"))) {
                throw new IllegalStateException("half of another transaction");
            }
            on.put(NAMESPACE, "left", Integer.toString(left + 1));
            on.put(NAMESPACE, "right", Integer.toString(left + 1));
            return left;
        });
    }
}

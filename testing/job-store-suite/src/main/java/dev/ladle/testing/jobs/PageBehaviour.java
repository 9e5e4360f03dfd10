package dev.ladle.testing.jobs;

import static dev.ladle.testing.jobs.Steps.AT_NOON;
import static dev.ladle.testing.jobs.Steps.JOB;
import static dev.ladle.testing.jobs.Steps.NOON;
import static dev.ladle.testing.jobs.Steps.PULL;
import static dev.ladle.testing.jobs.Steps.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.jobs.CursorPageStore;
import dev.ladle.metastore.jobs.CursorPageStore.User;
import dev.ladle.metastore.jobs.JobStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The pages of cursors' indexes. */
interface PageBehaviour extends Bench {

    private CursorPageStore leased() {
        store().leases().acquire(claim("a", "out"));
        return store().cursors().pages();
    }

    @Test
    default void aPageStaysWhileAnyCursorOfItsEpochUsesIt() {
        CursorPageStore pages = leased();
        User monday = new User("monday", "e", false);
        User tuesday = new User("tuesday", "e", false);
        pages.put("a", monday, Map.of("old", "1"));
        pages.put("a", monday, Map.of("shared", "2"));
        pages.retain("a", tuesday, Set.of("shared"));

        pages.retain("a", new User("monday", "afresh", false), Set.of());

        assertThat(pages.names("e")).containsExactly("shared");
        assertThat(pages.find("e", "shared")).contains("2");
        assertThat(pages.find("e", "old")).isEmpty();
    }

    @Test
    default void aWriterThatHasLostItsLeaseChangesNoPage() {
        CursorPageStore pages = leased();
        User job = new User(PULL.key(), "e", true);
        pages.put("a", job, Map.of("page", "1"));
        store().leases().release("a");

        assertThatThrownBy(() -> pages.retain("a", job, Set.of())).hasMessageContaining("another took over");
        assertThatThrownBy(() -> pages.put("a", job, Map.of("more", "2"))).hasMessageContaining("another took over");
        assertThat(pages.names("e")).containsExactly("page");
    }

    @Test
    default void aPurgeDeletesThePagesThatNoImportHasComeBackFor() {
        CursorPageStore pages = leased();
        pages.put("a", new User(PULL.key(), "job", true), Map.of("page", ""));
        pages.put("a", new User("once", "once", false), Map.of("page", ""));
        pages.put("a", new User("twice", "twice", false), Map.of("page", ""));
        pages.retain("a", new User("twice", "twice", false), Set.of("page"));
        List<String> epochs = List.of("job", "once", "twice");

        store().purge(NOON.plusSeconds(1));
        assertThat(epochs.stream().filter(epoch -> pages.find(epoch, "page").isPresent()))
                .containsExactly("job", "twice");

        Instant later = NOON.plus(Duration.ofDays(401));
        at(later).purge(later);
        assertThat(epochs.stream().filter(epoch -> pages.find(epoch, "page").isPresent()))
                .containsExactly("job");

        store().leases().release("a");
        store().delete(PULL);
        store().purge(NOON.plusSeconds(1));
        assertThat(pages.find("job", "page")).isEmpty();
    }

    @Test
    default void aSandboxRunGetsAJobsPages() {
        store().create(JOB, Optional.empty());
        store().cursors().set(PULL.key(), "5");
        leased().put("a", new User(PULL.key(), "e", true), Map.of("page", "1"));
        try (H2Metastore other = new H2Metastore(directory().resolve("rehearsal"), Map.of())) {
            JobStore sandbox = new JobStore(other, AT_NOON);

            store().copyTo(sandbox);

            assertThat(sandbox.cursors().pages().find("e", "page")).contains("1");
        }
    }
}

package dev.ladle.testing.jobs;

import static dev.ladle.testing.jobs.Steps.AT_NOON;
import static dev.ladle.testing.jobs.Steps.JOB;
import static dev.ladle.testing.jobs.Steps.NOON;
import static dev.ladle.testing.jobs.Steps.PULL;
import static dev.ladle.testing.jobs.Steps.commit;
import static dev.ladle.testing.jobs.Steps.remaining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Homes that have runs of their own, and one job store between them. */
interface SharingBehaviour extends Bench {

    @Test
    default void runsWithTheSameIdAreToldApartAndEachHomePurgesItsOwn() {
        JobStore east = join("east", Map.of());
        JobStore west = join("west", Map.of());
        String run = startRun("east");
        assertThat(startRun("west")).isEqualTo(run);
        commit(east, "1", run, "/out");

        assertThat(west.commits().ofRun(run)).isEmpty();
        assertThat(west.commits().lastOfStep(run + "/node", "/out", Optional.of(PULL.key())))
                .isEmpty();
        commit(west, "2", run, "/out");
        commit(west, "3", "", "/out");
        CommitRecord first = join("east", Map.of()).commits().ofRun(run).get(0);
        assertThat(first.run()).isEqualTo(run);
        assertThat(east.commits().following(first)).map(CommitRecord::id).containsExactly("2", "3");
        assertThat(west.commits().find("1").orElseThrow().pass()).startsWith(first.pass() + "@");
        assertThat(east.cursors().history(PULL.key(), 9).get(1).run().orElseThrow())
                .startsWith(run + "@");

        metastoreOf("west").update(session -> session.execute("DELETE FROM run"));
        west.purge(NOON.plusSeconds(1));
        assertThat(remaining(west, "1", "2", "3")).containsExactly("1{}", "2{}", "3{}");
        metastoreOf("east").update(session -> session.execute("DELETE FROM run"));
        east.purge(NOON.plusSeconds(1));
        assertThat(remaining(west, "1", "2", "3")).containsExactly("3{}");
    }

    @Test
    default void eachHomeNeedsTheKeyWhichTheStoreNeverHolds() throws IOException {
        JobStore east = join("east", Map.of());
        JobStore west = join("west", Map.of());
        east.create(JOB, Optional.of("password"));
        String key = Files.readString(keyOf("east")).strip();
        assertThat(storage().get(new KeyValueNamespace("keys", true), "ring").orElseThrow())
                .doesNotContain(key);

        assertThatThrownBy(() -> west.find(PULL))
                .hasMessageContainingAll(keyOf("west") + " is missing", "Copy job-store.key", "LADLE_JOB_STORE_KEY");
        JobStore wrong =
                join("west", Map.of("LADLE_JOB_STORE_KEY", Base64.getEncoder().encodeToString(new byte[32])));
        assertThatThrownBy(() -> wrong.secrets().set("other", "password"))
                .hasMessageContaining("is not the one that this job store was encrypted with");
        assertThat(east.secrets().names()).containsExactly(PULL.key());
        assertThat(join("west", Map.of("LADLE_JOB_STORE_KEY", key)).find(PULL)).contains(JOB);

        Files.copy(keyOf("east"), keyOf("west"));
        east.rotateKey();
        east.secrets().set("later", "new password");
        assertThatThrownBy(() -> west.find(PULL)).hasMessageContaining("is not the one");
        Files.copy(keyOf("east"), keyOf("west"), StandardCopyOption.REPLACE_EXISTING);
        assertThat(west.secrets().find(PULL.key())).contains("password");
        assertThat(west.secrets().find("later")).contains("new password");
    }

    private JobStore join(String home, Map<String, String> environment) {
        return JobStore.shared(
                storage(), metastoreOf(home), MasterKey.ofJobStore(directory().resolve(home), environment), AT_NOON);
    }

    private Path keyOf(String home) {
        return directory().resolve(home).resolve("job-store.key");
    }

    private String startRun(String home) {
        RunStore runs = new RunStore(metastoreOf(home), AT_NOON, ProcessId.current());
        String id = runs.newId(RunKind.WORKFLOW);
        runs.create(id, RunKind.WORKFLOW, "name", "user", Optional.empty(), "{}");
        return id;
    }
}

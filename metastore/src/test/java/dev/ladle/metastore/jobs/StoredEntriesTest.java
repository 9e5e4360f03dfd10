package dev.ladle.metastore.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.KeyRing;
import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.ProcessId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The entries in this test's resource are what users have stored. A renamed record component would change them. */
class StoredEntriesTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Instant NOON = Instant.parse("2024-02-29T12:00:00.123Z");

    @Test
    void everyKindOfEntryKeepsItsNamesAndEncodings(@TempDir Path home) throws IOException {
        try (H2Metastore metastore = new H2Metastore(home, Map.of());
                InputStream expected = getClass().getResourceAsStream("entries.json")) {
            fill(new JobStore(metastore, Clock.fixed(NOON, ZoneOffset.UTC)));
            assertThat(entries(metastore)).isEqualTo(JSON.readTree(expected));
        }
    }

    /** Only a shared store has these entries and fields. The texts are as the first release wrote them. */
    @Test
    void theEntriesOfASharedStoreOpen(@TempDir Path home) throws IOException {
        try (H2Metastore metastore = new H2Metastore(home, Map.of())) {
            MasterKey key = MasterKey.ofJobStore(home, Map.of());
            KeyRing ring = KeyRing.first();
            Base64.Encoder base64 = Base64.getEncoder();
            String wrapped = base64.encodeToString(ring.wrappedBy(key.obtain()).get(0));
            String secret = base64.encodeToString(ring.encrypt("tiger"));
            SqlKeyValueStorage storage = new SqlKeyValueStorage(metastore);
            put(storage, "keys", "ring", "'wrapped':['" + wrapped + "']");
            put(storage, "secret", "login", "'name':'login','sealed':'" + secret + "'");
            put(storage, "home", "id", "'id':'here'");
            String fields =
                    "'number':1,'state':'DONE','run':'run','node':'','step':'','pass':'','destination':'/out','rows':0,'detail':''";
            put(storage, "commit", "own", "'home':'here','id':'own'," + fields);
            put(storage, "commit", "other", "'home':'there','id':'other','runGone':true," + fields);

            JobStore store = JobStore.shared(storage, metastore, key, Clock.systemUTC());

            assertThat(store.secrets().find("login")).contains("tiger");
            assertThat(store.commits().find("own").map(CommitRecord::run)).contains("run");
            assertThat(store.commits().find("other").map(CommitRecord::run)).contains("run@there");
            assertThat(new IndexedCommitRecords(storage, new LadleHomeId(metastore, true))
                            .find("other")
                            .flatMap(IndexedCommitRecords.CommitEntry::runGone))
                    .contains(true);
        }
    }

    private static void put(KeyValueStorage storage, String namespace, String key, String fields) {
        storage.put(new KeyValueNamespace(namespace, true), key, ("{" + fields + ",'version':1}").replace('\'', '"'));
    }

    static void fill(JobStore store) {
        SavedJobName job = new SavedJobName("group", "pull");
        Optional<String> cursor = Optional.of(job.key());
        Optional<String> none = Optional.empty();
        store.create(new SavedJob(job, List.of("import", "é"), Map.of("a", "b")), Optional.of("secret"));
        store.executions().add(job, new SavedJobExecution(NOON, NOON, false, OptionalLong.empty(), none, none));
        store.executions()
                .add(
                        job,
                        new SavedJobExecution(
                                NOON, NOON, true, OptionalLong.of(3), Optional.of("run"), Optional.of("node")));
        store.cursors().set("by-hand", "5");
        ProcessId owner = new ProcessId("elsewhere", 1, "birth");
        store.leases().acquire(new LeaseRequest("token", "/out", cursor, owner, "import", Duration.ofHours(1)));
        store.cursors()
                .pages()
                .put("token", new CursorPageStore.User(job.key(), "epoch", true), Map.of("page", "text"));
        for (String id : List.of("done", "unknown")) {
            store.commits()
                    .put(
                            "token",
                            new CommitRecord(
                                    id, CommitState.BEGUN, "run", "node", "step", "key", "/out", cursor, 0, "", none),
                            Optional.empty());
            store.commits()
                    .intend("token", id, 3, "{}", Optional.of(new CursorValue(Optional.of("7"), Optional.of("{}"))));
        }
        store.commits().done("token", "done");
        store.commits().unknown("token", "unknown", "why");
    }

    /** Encrypted fields are decrypted, and a lease's expiry, which follows the database's clock, becomes 0. */
    static JsonNode entries(Metastore metastore) throws IOException {
        ObjectNode entries = JSON.createObjectNode();
        List<List<String>> rows = metastore.rows(
                row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT shelf, name, content FROM job_entry ORDER BY 1, 2");
        for (List<String> row : rows) {
            ObjectNode entry =
                    (ObjectNode) JSON.readTree(row.get(2).replaceAll("\"expires\":\\d{13}", "\"expires\":0"));
            if (entry.has("sealed")) {
                entry.put(
                        "sealed",
                        metastore.decrypt(
                                Base64.getDecoder().decode(entry.get("sealed").asText())));
            }
            // The copy of an event in a head entry was once stored with a version, which nothing reads.
            if (entry.get("newest") instanceof ObjectNode newest) {
                newest.remove("version");
            }
            entries.set(row.get(0) + " " + row.get(1), entry);
        }
        return entries;
    }
}

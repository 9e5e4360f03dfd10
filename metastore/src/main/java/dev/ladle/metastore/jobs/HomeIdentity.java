package dev.ladle.metastore.jobs;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.storage.Namespace;
import dev.ladle.metastore.storage.SqlStorage;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/**
 * The metastore that holds this process's runs. Each numbers its own, so in a job store that several share, an entry
 * that names a run also says whose it is.
 */
final class HomeIdentity {
    static final String SEPARATOR = "@";

    private static final Namespace SHELF = new Namespace("home", true);
    private static final String KEY = "id";
    private static final String FIELD = "home";

    private final Metastore metastore;
    private final boolean shares;
    private final Documents local;
    private volatile String id = "";

    HomeIdentity(Metastore metastore, boolean shares) {
        this.metastore = metastore;
        this.shares = shares;
        this.local = new Documents(new SqlStorage(metastore));
    }

    boolean shares() {
        return shares;
    }

    /**
     * The first host to use the home, and a random number. It is empty where the jobs lie beside the runs, and until
     * the home has signed something, so that looking at a store writes nothing.
     */
    String id() {
        if (shares && id.isEmpty()) {
            local.get(SHELF, KEY).ifPresent(stored -> id = stored.text(KEY));
        }
        return id;
    }

    Document sign(Document document) {
        if (shares && id().isEmpty()) {
            String made = ProcessId.current().host() + "-"
                    + UUID.randomUUID().toString().substring(0, 8);
            local.durably(() -> {
                if (local.get(SHELF, KEY).isEmpty()) {
                    local.put(SHELF, KEY, new Document().set(KEY, made));
                }
                return true;
            });
        }
        return document.set(FIELD, id());
    }

    /** Signs a document as another is signed. */
    static Document signAs(Document signed, Document document) {
        return document.set(FIELD, of(signed));
    }

    static String of(Document signed) {
        return signed.text(FIELD);
    }

    boolean signed(Document document) {
        return of(document).equals(id());
    }

    /** A field that names a run or a part of one. That of another home ends in {@code @HOME}, so it equals none of ours. */
    String qualified(Document document, String field) {
        String text = document.optional(field).orElse("");
        return text.isEmpty() || signed(document) ? text : text + SEPARATOR + of(document);
    }

    Set<String> runs() {
        return new HashSet<>(metastore.transaction(handle ->
                handle.select("SELECT id FROM run").mapTo(String.class).list()));
    }
}

package dev.ladle.metastore.jobs;

import dev.ladle.metastore.ProcessId;
import java.time.Instant;
import java.util.Set;

/** A lease that has been granted. */
record Grant(String token, ProcessId owner, String purpose, Resources resources, Instant expires) {
    static Grant read(Document entry) {
        return new Grant(
                entry.text("token"),
                ProcessId.parse(entry.text("owner")),
                entry.text("purpose"),
                new Resources(Set.copyOf(entry.texts("destinations")), Set.copyOf(entry.texts("cursors"))),
                entry.time("expires"));
    }

    Document write() {
        return new Document()
                .set("token", token)
                .set("owner", owner.stored())
                .set("purpose", purpose)
                .setTexts("destinations", resources.destinations())
                .setTexts("cursors", resources.cursors())
                .set("expires", expires);
    }

    Grant until(Instant time) {
        return new Grant(token, owner, purpose, resources, time);
    }

    boolean activeAt(Instant time) {
        return expires.isAfter(time) && !owner.dead();
    }

    /** For a writer who has to wait. */
    String holder() {
        return purpose + " (" + owner + ")";
    }
}

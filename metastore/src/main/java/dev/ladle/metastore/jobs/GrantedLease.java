package dev.ladle.metastore.jobs;

import dev.ladle.metastore.ProcessId;
import java.time.Instant;
import java.util.Set;

/** A lease that has been granted. */
record GrantedLease(String token, ProcessId owner, String purpose, LeasedResources resources, Instant expires) {
    static GrantedLease read(Document entry) {
        return new GrantedLease(
                entry.text("token"),
                ProcessId.parse(entry.text("owner")),
                entry.text("purpose"),
                new LeasedResources(Set.copyOf(entry.texts("destinations")), Set.copyOf(entry.texts("cursors"))),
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

    GrantedLease until(Instant time) {
        return new GrantedLease(token, owner, purpose, resources, time);
    }

    boolean activeAt(Instant time) {
        return expires.isAfter(time) && !owner.dead();
    }

    /** For a writer who has to wait. */
    String holder() {
        return purpose + " (" + owner + ")";
    }
}

package dev.ladle.sqoop.saved;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.JobStore;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * The number and history of a connection or job, as Sqoop 2's clients see them.
 *
 * @param id is never given out twice
 */
public record Sqoop2IdAndHistory(long id, boolean enabled, Stamp created, Stamp updated) {
    private static final int LONGEST_NAME = 128;

    /** <code>${</code> is refused because a workflow would expand it as a property. */
    private static final Pattern INVALID_IN_NAME = Pattern.compile("^\\s|\\s$|\\p{Cc}|\\$\\{");

    /** Who made a change, and when. */
    public record Stamp(String user, Instant time) {}

    /** Takes the next number for a kind of thing. */
    public static Sqoop2IdAndHistory next(JobStore store, String kind, Stamp now) {
        String counter = "last-id/" + kind;
        return store.atomically(() -> {
            long id = store.secrets().find(counter).map(Long::parseLong).orElse(0L) + 1;
            store.secrets().set(counter, Long.toString(id));
            return new Sqoop2IdAndHistory(id, true, now, now);
        });
    }

    public static void requireValidName(String name) {
        if (name.isEmpty()
                || name.length() > LONGEST_NAME
                || INVALID_IN_NAME.matcher(name).find()) {
            throw new LadleException("A name has 1 to " + LONGEST_NAME
                    + " characters, with no blank at its ends, no control character and no ${");
        }
    }

    public Sqoop2IdAndHistory updated(Stamp now) {
        return new Sqoop2IdAndHistory(id, enabled, created, now);
    }

    public Sqoop2IdAndHistory enabled(boolean on) {
        return new Sqoop2IdAndHistory(id, on, created, updated);
    }
}

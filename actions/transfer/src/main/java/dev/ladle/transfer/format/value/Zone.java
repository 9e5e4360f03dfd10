package dev.ladle.transfer.format.value;

import java.time.Instant;
import java.time.ZoneId;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Turns instants into wall-clock times and back, both as seconds since 1970.
 *
 * <p>Offsets are TimeZone's, not java.time's. The two differ before 1900, and Sqoop's files and their readers go by
 * TimeZone.
 */
public final class Zone {
    /** The instant of a wall-clock time that the clocks jumped over. */
    public static final long SKIPPED = Long.MIN_VALUE;

    private final ZoneId id;
    private final @Nullable TimeZone changing;
    private final int fixedOffset;

    public Zone(ZoneId id) {
        this.id = id;
        this.changing = id.getRules().isFixedOffset() ? null : TimeZone.getTimeZone(id);
        this.fixedOffset = id.getRules().getOffset(Instant.EPOCH).getTotalSeconds();
    }

    public boolean utc() {
        return changing == null && fixedOffset == 0;
    }

    public int offsetAt(long instant) {
        return changing == null ? fixedOffset : changing.getOffset(instant * 1000) / 1000;
    }

    public long toWallClock(long instant) {
        return instant + offsetAt(instant);
    }

    /** Of a time that the clocks show twice, this is the second showing, as for Sqoop and PostgreSQL. */
    public long toInstant(long wallClock) {
        long later = wallClock - offsetAt(wallClock + MutableDateTime.SECONDS_PER_DAY);
        if (toWallClock(later) == wallClock) {
            return later;
        }
        long earlier = toInstantBeforeChange(wallClock);
        return toWallClock(earlier) == wallClock ? earlier : SKIPPED;
    }

    /** As {@link #toInstant}, but a skipped time moves forward by the length of the jump. */
    public long toInstantLeniently(long wallClock) {
        long instant = toInstant(wallClock);
        return instant != SKIPPED ? instant : toInstantBeforeChange(wallClock);
    }

    private long toInstantBeforeChange(long wallClock) {
        return wallClock - offsetAt(wallClock - MutableDateTime.SECONDS_PER_DAY);
    }

    @Override
    public String toString() {
        return id.getId();
    }
}

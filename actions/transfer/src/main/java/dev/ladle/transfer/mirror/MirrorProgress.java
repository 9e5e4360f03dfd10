package dev.ladle.transfer.mirror;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.work.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The stored state of a mirror as a whole. It spares tables without changes a commit each: one entry says how far the log has
 * been read for all of them.
 *
 * @param subscriber see {@link dev.ladle.transfer.changelog.ChangeLogProvider#open}
 * @param outages how many runs have found the server's log disabled
 */
record MirrorProgress(int version, String subscriber, int outages, List<Unchanged> unchanged) {
    private static final int VERSION = 1;
    private static final int LONGEST_READABLE_PART = 40;

    /** A mirror that has been reset gets its former name, so that it leaves nothing behind on the server. */
    static MirrorProgress start(JobStore jobs, String cursor) {
        String readable = cursor.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        String subscriber = "ladle_" + readable.substring(0, Math.min(readable.length(), LONGEST_READABLE_PART)) + "_"
                + RowFingerprinter.of(String.join("\0", ProcessId.current().host(), jobs.location(), cursor));
        return new MirrorProgress(VERSION, subscriber, 0, List.of());
    }

    static Optional<MirrorProgress> find(JobStore jobs, String cursor) {
        return jobs.cursors()
                .find(cursor)
                .flatMap(stored -> stored.value().state())
                .filter(json -> Json.read(json, JsonNode.class).has("subscriber"))
                .map(json -> Json.readStored(json, MirrorProgress.class, VERSION, "The cursor " + cursor));
    }

    /** Where a table stands. It is absent if the cursor does not vouch for the table. */
    Optional<TablePosition> positionOf(String table, MirrorCursor cursor) {
        for (Unchanged tables : unchanged) {
            TableMark mark = tables.tables().get(table);
            if (mark != null && mark.cursorId().equals(cursor.id())) {
                return Optional.of(new TablePosition(tables.position(), mark));
            }
        }
        return Optional.ofNullable(cursor.tables().get(table))
                .map(own -> new TablePosition(cursor.logPosition(), new TableMark(cursor.id(), own.log())));
    }

    MirrorProgress afterOutage() {
        return new MirrorProgress(VERSION, subscriber, outages + 1, List.of());
    }

    MirrorProgress with(Map<String, TablePosition> tables) {
        Map<String, Map<String, TableMark>> byPosition = new TreeMap<>();
        tables.forEach((table, at) -> byPosition
                .computeIfAbsent(at.position(), any -> new TreeMap<>())
                .put(table, at.mark()));
        return new MirrorProgress(
                VERSION,
                subscriber,
                outages,
                byPosition.entrySet().stream()
                        .map(entry -> new Unchanged(entry.getKey(), entry.getValue()))
                        .toList());
    }

    /** Tables that had no change between their last commits and a position. */
    record Unchanged(String position, Map<String, TableMark> tables) {}

    /** The position after which a table's changes are still to be delivered. */
    record TablePosition(String position, TableMark mark) {}

    /**
     * What goes with a table's position.
     *
     * @param cursorId the position holds for as long as the table's cursor has this {@link MirrorCursor#id}
     * @param logVersion see {@link dev.ladle.transfer.changelog.LoggedTable#version}
     */
    record TableMark(String cursorId, String logVersion) {}
}

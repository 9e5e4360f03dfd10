package dev.ladle.app.console.workflow;

import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.metastore.runs.NodeAttempt;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * An attempt with what it achieved.
 *
 * @param taken so far, if it still runs
 * @param rows so far, if it still runs
 */
public record AttemptView(NodeAttempt attempt, Duration taken, OptionalLong rows, Optional<String> cursor) {

    public StatusBadge state() {
        return attempt.type().equals(":KILL:") ? StatusBadge.FAILED : StatusBadge.of(attempt.status());
    }

    /** A kill node that did its work is not called OK. */
    public String status() {
        return state() == StatusBadge.of(attempt.status()) ? attempt.status().name() : "REACHED";
    }

    public String rowsText() {
        return rows.isPresent() ? DisplayFormat.count(rows.getAsLong()) : "";
    }
}

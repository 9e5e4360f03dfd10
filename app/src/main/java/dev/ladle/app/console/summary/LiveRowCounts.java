package dev.ladle.app.console.summary;

import java.util.OptionalLong;

/** The rows that a running attempt has moved so far, where that is known. */
public interface LiveRowCounts {
    OptionalLong of(String runId, String node);
}

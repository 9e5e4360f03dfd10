package dev.ladle.transfer.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.metastore.jobs.CursorValue;
import dev.ladle.transfer.work.Json;
import java.util.Optional;

/**
 * Where a source stands after a commit. Others store its JSON, but only the source that wrote it reads that.
 *
 * @param lastValue the position as it is shown to people, who may also set it
 * @param state what the source needs to go on
 * @param window what the source needs to read this commit's rows again, if it can
 * @param coverage what the source has so far delivered to this very destination
 * @param movesCursor false when earlier rows were read again, which leaves the cursor where it is
 */
public record Checkpoint(
        Optional<String> lastValue,
        Optional<JsonNode> state,
        Optional<JsonNode> window,
        Optional<JsonNode> coverage,
        boolean movesCursor) {
    public Checkpoint {
        // Jackson reads an absent value back as a node that is null.
        state = state.filter(json -> !json.isNull());
        window = window.filter(json -> !json.isNull());
        coverage = coverage.filter(json -> !json.isNull());
        if (movesCursor && state.isEmpty()) {
            throw new IllegalArgumentException("A checkpoint that moves the cursor needs a state");
        }
    }

    /** A new position, whose rows cannot be read again. */
    public static Checkpoint of(String lastValue, Object state) {
        return new Checkpoint(
                Optional.of(lastValue), Optional.of(Json.tree(state)), Optional.empty(), Optional.empty(), true);
    }

    CursorValue toCursor() {
        return new CursorValue(lastValue, state.map(JsonNode::toString));
    }
}

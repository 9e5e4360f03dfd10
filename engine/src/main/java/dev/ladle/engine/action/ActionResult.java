package dev.ladle.engine.action;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The result of an action that succeeded.
 *
 * @param data served by {@code wf:actionData}
 * @param counters by group and name, served by {@code hadoop:counters}
 * @param rows how many rows it moved, if it moves rows
 * @param cursor where its cursor now stands, for display
 */
public record ActionResult(
        Map<String, String> data, Map<String, Map<String, Long>> counters, OptionalLong rows, Optional<String> cursor) {
    public static final ActionResult NONE = withData(Map.of());

    public ActionResult {
        data = Map.copyOf(data);
        counters = Map.copyOf(counters);
    }

    public static ActionResult withData(Map<String, String> data) {
        return new ActionResult(data, Map.of(), OptionalLong.empty(), Optional.empty());
    }
}

package dev.ladle.engine.action;

import dev.ladle.schema.xml.Element;
import java.util.Map;

/**
 * One attempt at an action.
 *
 * @param body the action's element with its expressions resolved
 * @param configuration its {@code <configuration>}, merged with job-xml, global and default ones
 * @param prepare runs the body's {@code <prepare>}. The action calls it, because only the action knows which earlier
 *     commit has to be recovered before anything is deleted
 */
public record ActionContext(
        Element body, Map<String, String> configuration, Origin origin, Runnable prepare, Workplace workplace) {
    public ActionContext {
        configuration = Map.copyOf(configuration);
    }

    /** This context with another idempotency key. */
    public ActionContext inPass(String pass) {
        return new ActionContext(
                body,
                configuration,
                new Origin(origin.runId(), origin.node(), origin.step(), pass),
                prepare,
                workplace);
    }

    @Override
    public String toString() {
        return origin.toString();
    }
}

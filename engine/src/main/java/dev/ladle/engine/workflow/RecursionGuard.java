package dev.ladle.engine.workflow;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.runs.Run;
import dev.ladle.schema.xml.Place;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Stops workflows that call themselves without end. */
final class RecursionGuard {
    private static final int MAX_DEPTH = 50;

    /** Depth alone would not stop a workflow that calls itself twice. */
    private static final int MAX_CALLS = 100;

    /** By the outermost workflow's step, while that waits for a sub-workflow. */
    private final Map<String, AtomicInteger> calls = new ConcurrentHashMap<>();

    Run limited(ParentContext lineage, String definition, Place place, Supplier<Run> call) {
        String outermost = lineage.step().substring(0, lineage.step().indexOf('/'));
        AtomicInteger own = new AtomicInteger();
        AtomicInteger count = calls.computeIfAbsent(outermost, step -> own);
        try {
            if (lineage.callers().size() > MAX_DEPTH
                    || (lineage.callers().contains(definition) && count.incrementAndGet() > MAX_CALLS)) {
                throw new LadleException(place + ": sub-workflows may nest " + MAX_DEPTH
                        + " deep, and a workflow may call itself " + MAX_CALLS + " times in all");
            }
            return call.get();
        } finally {
            calls.remove(outermost, own);
        }
    }
}

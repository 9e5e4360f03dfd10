package dev.ladle.engine.workflow;

import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.xml.SchemaValidator;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Turns definitions into graphs. It keeps those that it has checked, since a coordinator starts the same one again and again. */
final class WorkflowGraphCache {
    private static final int MOST_BYTES = 4 * 1024 * 1024;

    private final SchemaValidator schemas;

    /** The one that was used longest ago comes first. */
    private final Map<Source, Workflow> checked = new LinkedHashMap<>(16, 0.75f, true);

    private long bytes;

    private record Source(String file, ByteBuffer xml) {}

    WorkflowGraphCache(SchemaValidator schemas) {
        this.schemas = schemas;
    }

    /** Throws the first fault in the definition. */
    Workflow check(StoredWorkflow workflow) {
        return known(workflow)
                .orElseGet(() -> keep(source(workflow), Workflow.read(workflow.xml(), workflow.shownFile(), schemas)));
    }

    /** For a definition that was checked before it was stored. */
    Workflow of(StoredWorkflow workflow) {
        return known(workflow).orElseGet(workflow::parse);
    }

    private synchronized Optional<Workflow> known(StoredWorkflow workflow) {
        return Optional.ofNullable(checked.get(source(workflow)));
    }

    private synchronized Workflow keep(Source source, Workflow graph) {
        if (checked.put(source, graph) == null) {
            bytes += source.xml().capacity();
        }
        for (Iterator<Source> oldest = checked.keySet().iterator(); bytes > MOST_BYTES; oldest.remove()) {
            bytes -= oldest.next().xml().capacity();
        }
        return graph;
    }

    private static Source source(StoredWorkflow workflow) {
        return new Source(workflow.shownFile(), ByteBuffer.wrap(workflow.xml()));
    }
}

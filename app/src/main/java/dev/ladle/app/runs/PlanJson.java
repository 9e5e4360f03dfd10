package dev.ladle.app.runs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.run.Plan;
import java.util.Locale;

/** A plan for programs to read. */
final class PlanJson {
    private PlanJson() {}

    static ObjectNode of(Plan plan) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("kind", plan.kind().name().toLowerCase(Locale.ROOT))
                .put("name", plan.name());
        ArrayNode nodes = json.putArray("nodes");
        for (Plan.Node node : plan.nodes()) {
            ObjectNode entry = nodes.addObject()
                    .put("name", node.name())
                    .put("type", node.type())
                    .put("control", node.control())
                    .put("onYarn", node.onYarn());
            node.next().forEach(entry.putArray("next")::add);
            node.details().forEach(entry.putArray("details")::add);
        }
        ArrayNode instances = json.putArray("instances");
        for (Plan.Instance instance : plan.instances()) {
            ObjectNode entry = instances
                    .addObject()
                    .put("number", instance.number())
                    .put("nominalTime", instance.nominalTime().toString())
                    .put("skipped", instance.skipped());
            ObjectNode inputs = entry.putObject("inputs");
            instance.inputs().forEach((event, uris) -> uris.forEach(inputs.putArray(event)::add));
            ObjectNode outputs = entry.putObject("outputs");
            instance.outputs().forEach((event, uris) -> uris.forEach(outputs.putArray(event)::add));
            instance.properties().forEach(entry.putObject("properties")::put);
        }
        plan.children().stream().map(PlanJson::of).forEach(json.putArray("children")::add);
        return json;
    }
}

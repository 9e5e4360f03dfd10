package dev.ladle.engine.schedule;

import dev.ladle.engine.run.DryRunOutput;
import dev.ladle.engine.secrets.DefinitionMasker;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.Coordinator.DataEvent;
import dev.ladle.schema.coordinator.CoordinatorControls;
import dev.ladle.schema.coordinator.Dataset;
import dev.ladle.schema.coordinator.InputDatasetAvailability;
import dev.ladle.schema.coordinator.MaterializedCoordAction;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.time.NominalTimeSchedule;
import dev.ladle.schema.xml.Element;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A coordinator and its first instances in the XML that Oozie makes of them, as if all inputs were there. */
record CoordinatorDryRun(LoadedCoordinator coordinator, Coordinator model, Element root, Instant now) {
    /** Oozie shows the instances that it would create in one go: those of this span, up to the throttle. */
    private static final Duration WINDOW = Duration.ofHours(1);

    CoordinatorDryRun(LoadedCoordinator coordinator, Instant now) {
        this(coordinator, coordinator.model(), coordinator.stored().definition().root(), now);
    }

    DryRunOutput result() {
        Instant until = model.firstTime().orElseThrow().plus(WINDOW);
        List<Instant> times = model.times()
                .takeWhile(until::isAfter)
                .limit(model.controls().throttle())
                .toList();
        List<byte[]> instances = IntStream.range(0, times.size())
                .mapToObj(index -> indentedXml(instance(CoordinatorPlanner.assumed(index + 1, times.get(index), now))))
                .toList();
        DefinitionMasker masker = coordinator.stored().masker();
        instances.forEach(xml -> masker.learn(xml, model.properties()));
        return new DryRunOutput(
                masker.maskXml(indentedXml(whole())),
                instances.stream().map(masker::maskXml).toList());
    }

    private Element whole() {
        return application(
                Map.of("start", coordinator.format(model.start()), "end", coordinator.format(model.end())),
                event -> event.element().children(),
                event -> event.element().children(),
                model.action());
    }

    private Element instance(CoordinatorInstance instance) {
        MaterializedCoordAction occurrence = coordinator.occurrence(instance);
        InputDatasetAvailability.Ready inputs = occurrence.assumedInputs();
        return application(
                Map.of(
                        "instance-number", Integer.toString(instance.number()),
                        "action-nominal-time", coordinator.format(instance.nominalTime()),
                        "action-actual-time", coordinator.format(instance.actualTime())),
                uris(occurrence.inputUris(inputs)),
                uris(occurrence.outputUris()),
                model.action().withChildren(List.of(occurrence.workflow(inputs))));
    }

    private Function<DataEvent, List<Element>> uris(Map<String, List<String>> byEvent) {
        return event -> List.of(text("uris", String.join("#", byEvent.getOrDefault(event.name(), List.of()))));
    }

    private Element application(
            Map<String, String> own,
            Function<DataEvent, List<Element>> input,
            Function<DataEvent, List<Element>> output,
            Element action) {
        Map<String, String> attributes = attributes(model.name(), model.schedule(), model.zone());
        attributes.putAll(own);
        Stream<Element> parts = Stream.of(
                controls(),
                events("input-events", model.inputs(), input),
                events("output-events", model.outputs(), output),
                action);
        return element(
                root.name(),
                attributes,
                parts.filter(part -> !part.children().isEmpty()).toList());
    }

    private Element controls() {
        CoordinatorControls controls = model.controls();
        return element(
                "controls",
                Map.of(),
                List.of(
                        text("timeout", controls.timeout().toMinutes()),
                        text("concurrency", controls.writtenConcurrency()),
                        text("execution", controls.execution()),
                        text("throttle", controls.throttle())));
    }

    /** Each event holds a copy of its dataset. */
    private Element events(String name, List<DataEvent> events, Function<DataEvent, List<Element>> instances) {
        List<Element> children = new ArrayList<>();
        for (DataEvent event : events) {
            List<Element> parts = new ArrayList<>(List.of(dataset(event.dataset())));
            parts.addAll(instances.apply(event));
            children.add(event.element().withChildren(parts));
        }
        return element(name, Map.of(), children);
    }

    private Element dataset(Dataset dataset) {
        Map<String, String> attributes =
                attributes(dataset.name(), dataset.series(), dataset.series().zone());
        attributes.put("initial-instance", coordinator.format(dataset.series().origin()));
        String template = ExpressionEvaluator.of(model.properties())
                .lenient()
                .resolve(dataset.template())
                .text();
        return element(
                "dataset", attributes, List.of(text("uri-template", template), text("done-flag", dataset.doneFlag())));
    }

    private static Map<String, String> attributes(String name, NominalTimeSchedule schedule, ZoneId zone) {
        String frequency = EffectiveSchedule.frequency(schedule);
        String unit = EffectiveSchedule.unit(schedule);
        return new HashMap<>(
                Map.of("name", name, "frequency", frequency, "freq_timeunit", unit, "timezone", zone.getId()));
    }

    private Element element(String name, Map<String, String> attributes, List<Element> children) {
        return new Element(root.namespace(), name, attributes, "", children, root.place());
    }

    private Element text(String name, Object value) {
        return new Element(root.namespace(), name, Map.of(), value.toString(), List.of(), root.place());
    }

    static byte[] indentedXml(Element root) {
        var text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            write(root, "", "\n", xml);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static void write(Element element, String outerNamespace, String newLine, XMLStreamWriter xml)
            throws XMLStreamException {
        xml.writeStartElement(element.name());
        if (!element.namespace().equals(outerNamespace)) {
            xml.writeDefaultNamespace(element.namespace());
        }
        for (Map.Entry<String, String> attribute : new TreeMap<>(element.attributes()).entrySet()) {
            xml.writeAttribute(attribute.getKey(), attribute.getValue());
        }
        xml.writeCharacters(element.text());
        for (Element child : element.children()) {
            xml.writeCharacters(newLine + "  ");
            write(child, element.namespace(), newLine + "  ", xml);
        }
        xml.writeCharacters(element.children().isEmpty() ? "" : newLine);
        xml.writeEndElement();
    }
}

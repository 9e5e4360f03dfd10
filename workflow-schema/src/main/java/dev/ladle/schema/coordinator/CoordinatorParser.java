package dev.ladle.schema.coordinator;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.OozieTimeZones;
import dev.ladle.schema.time.Schedule;
import dev.ladle.schema.time.TimeSettings;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the model from a {@code <coordinator-app>}. */
final class CoordinatorParser {
    private final Element root;
    private final Map<String, String> properties;
    private final TimeSettings settings;
    private final ExpressionEvaluator evaluator;

    CoordinatorParser(Element root, Map<String, String> properties, TimeSettings settings) {
        this.root = root;
        this.properties = properties;
        this.settings = settings;
        this.evaluator = CoordinatorExpressions.general(properties, settings.processing());
    }

    Coordinator parse(IncludeReader includes) {
        Place place = root.place();
        CoordinatorValidator.unsupportedElements(root).stream().findFirst().ifPresent(problem -> {
            throw problem.exception();
        });
        Instant start = settings.processing().parse(attribute("start"), place);
        Instant end = settings.processing().parse(attribute("end"), place);
        requireOrdered(start, end, place);
        ZoneId zone = OozieTimeZones.parse(attribute("timezone"), place);
        Map<String, Element> datasets = DatasetElements.of(root, evaluator, includes);
        Schedule schedule = Frequency.evaluate(root.requiredAttribute("frequency"), evaluator, place)
                .schedule(start, zone, settings);
        var coordinator = new Coordinator(
                attribute("name"),
                schedule,
                // An end-of frequency begins at the next boundary, even if the start is on one.
                schedule instanceof FixedIntervalSchedule series ? series.origin() : start,
                end,
                zone,
                CoordinatorControls.of(root, evaluator),
                events("input-events", datasets),
                events("output-events", datasets),
                root.requiredChild("action"),
                properties,
                settings.processing());
        Instant first = coordinator
                .firstTime()
                .orElseThrow(() -> new DefinitionException(place, "the frequency gives no time between start and end"));
        var trial = new CoordinatorOccurrence(coordinator, "", first, first);
        trial.launch(trial.assumedInputs());
        trial.sla();
        return coordinator;
    }

    static void requireOrdered(Instant start, Instant end, Place place) {
        if (!start.isBefore(end)) {
            throw new DefinitionException(place, "start must be earlier than end");
        }
    }

    private String attribute(String name) {
        return evaluator.evaluate(root.requiredAttribute(name), root.place()).trim();
    }

    private List<DataEvent> events(String group, Map<String, Element> datasets) {
        var events = new LinkedHashMap<String, DataEvent>();
        for (Element event : root.child(group).map(Element::children).orElse(List.of())) {
            String name = event.requiredAttribute("name");
            if (events.put(name, new DataEvent(name, dataset(event, datasets), event)) != null) {
                throw new DefinitionException(event.place(), "there is another <" + event.name() + "> named " + name);
            }
        }
        return List.copyOf(events.values());
    }

    private Dataset dataset(Element event, Map<String, Element> datasets) {
        String name = evaluator.evaluate(event.requiredAttribute("dataset"), event.place());
        Element element = datasets.get(name);
        if (element == null) {
            throw CoordinatorValidator.noSuchDataset(name, event).exception();
        }
        Dataset dataset = Dataset.of(element, evaluator, settings.processing());
        if (Dataset.isHCatalog(dataset.uri(dataset.series().origin(), evaluator, settings.processing()))) {
            throw CoordinatorValidator.hCatalog(element).exception();
        }
        return dataset;
    }
}

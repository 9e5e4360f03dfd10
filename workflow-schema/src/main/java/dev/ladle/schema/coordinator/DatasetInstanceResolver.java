package dev.ladle.schema.coordinator;

import dev.ladle.schema.coordinator.Coordinator.DataEvent;
import dev.ladle.schema.coordinator.DatasetInstanceElFunctions.DatasetInstances;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.expression.ExpressionException;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** Works out which instances the expressions of one data event name at one nominal time. */
record DatasetInstanceResolver(MaterializedCoordAction occurrence, ExpressionEvaluator evaluator, DataEvent event) {

    static List<DatasetInstances> of(
            MaterializedCoordAction occurrence, ExpressionEvaluator evaluator, DataEvent event) {
        var selections = new DatasetInstanceResolver(occurrence, evaluator, event);
        List<Element> instances = event.element().children("instance");
        try {
            return instances.isEmpty()
                    ? List.of(selections.range())
                    : instances.stream().map(selections::single).toList();
        } catch (ExpressionException e) {
            throw new DefinitionException(event.element().place(), event.name() + ": " + e.getMessage());
        }
    }

    private record Evaluated(String text, DatasetInstanceElFunctions calls, Place place) {}

    private Evaluated evaluate(Element instance) {
        if (instance.text().isEmpty()) {
            throw new DefinitionException(
                    instance.place(), "<" + instance.name() + "> is empty; write one such as ${coord:current(0)}");
        }
        Coordinator coordinator = occurrence.coordinator();
        var calls = new DatasetInstanceElFunctions(
                event.dataset().series(), occurrence.nominalTime(), coordinator.zone(), coordinator.processing());
        String text = CoordinatorElFunctions.evaluateTwice(
                evaluator.with(calls.functions()), instance.text(), instance.place());
        if (calls.search().isPresent() && !text.isEmpty()) {
            throw new DefinitionException(
                    instance.place(), "latest and future must stand alone in <" + instance.name() + ">");
        }
        return new Evaluated(text, calls, instance.place());
    }

    private DatasetInstances single(Element instance) {
        Evaluated value = evaluate(instance);
        return value.calls()
                .search()
                .orElseGet(() -> new DatasetInstances.Fixed(Arrays.stream(
                                value.text().split("#", -1))
                        .filter(date -> !date.isBlank())
                        .map(date -> occurrence.coordinator().processing().parse(date, instance.place()))
                        .toList()));
    }

    private DatasetInstances range() {
        Evaluated start = evaluate(event.element().requiredChild("start-instance"));
        Evaluated end = evaluate(event.element().requiredChild("end-instance"));
        DatasetInstances from = start.calls().search().orElse(null);
        DatasetInstances to = end.calls().search().orElse(null);
        if (from == null && to == null) {
            return new DatasetInstances.Fixed(start.calls().between(time(start), time(end)));
        }
        if (from instanceof DatasetInstances.Latest oldest && to instanceof DatasetInstances.Latest newest) {
            return DatasetInstanceElFunctions.latest(oldest.oldest(), newest.newest());
        }
        if (from instanceof DatasetInstances.Future first && to instanceof DatasetInstances.Future last) {
            return DatasetInstanceElFunctions.future(first.first(), last.last(), last.limit());
        }
        throw new ExpressionException("a range with latest or future needs the same function at both ends");
    }

    private Instant time(Evaluated bound) {
        OozieProcessingTimeZone processing = occurrence.coordinator().processing();
        FixedIntervalSchedule series = event.dataset().series();
        // The unrounded time counts only if the expression yielded it unchanged, and not through dateOffset.
        return bound.calls()
                .unroundedTime()
                .filter(aim ->
                        bound.text().isEmpty() || bound.text().equals(processing.format(series.at(series.floor(aim)))))
                .orElseGet(() -> processing.parse(bound.text(), bound.place()));
    }
}

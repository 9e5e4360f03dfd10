package dev.ladle.schema.coordinator;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Gathers a coordinator's {@code <dataset>} elements, its own and those of the files that it includes. */
final class DatasetElements {
    static final int MAX_INCLUDES = 100;

    private final ExpressionEvaluator evaluator;
    private final IncludeReader includes;
    private final Set<String> files = new HashSet<>();
    private final Map<String, Element> included = new HashMap<>();

    private DatasetElements(ExpressionEvaluator evaluator, IncludeReader includes) {
        this.evaluator = evaluator;
        this.includes = includes;
    }

    /** By name. A coordinator's own dataset replaces an included one. */
    static Map<String, Element> of(Element root, ExpressionEvaluator evaluator, IncludeReader includes) {
        var gathering = new DatasetElements(evaluator, includes);
        var own = new HashMap<String, Element>();
        root.child("datasets").ifPresent(datasets -> gathering.gather(datasets, own));
        gathering.included.forEach(own::putIfAbsent);
        return own;
    }

    private void gather(Element datasets, Map<String, Element> into) {
        for (Element dataset : datasets.children("dataset")) {
            String name = dataset.requiredAttribute("name");
            Element earlier = into.putIfAbsent(name, dataset);
            if (earlier != null) {
                throw new DefinitionException(
                        dataset.place(), "the dataset " + name + " is already defined at " + earlier.place());
            }
        }
        for (Element include : datasets.children("include")) {
            String path = evaluator.resolve(include).text();
            if (files.add(path)) {
                gather(read(path, include.place()), included);
            }
        }
    }

    private Element read(String path, Place place) {
        if (files.size() > MAX_INCLUDES) {
            throw new DefinitionException(
                    place, "the coordinator includes more than the limit of " + MAX_INCLUDES + " files");
        }
        Element root = includes.read(path, place);
        if (!root.name().equals("datasets")) {
            throw new DefinitionException(
                    root.place(), "expected <datasets> in an included file, but found <" + root.name() + ">");
        }
        return root;
    }
}

package dev.ladle.basic.check;

import dev.ladle.engine.action.Finding;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Collects what the readers of an action's parts object to. */
public final class FindingCollector {
    private final List<Finding> findings = new ArrayList<>();

    /** Runs a reader over each element, but for those that still hold an expression, which may turn into anything. */
    public FindingCollector each(List<Element> elements, Consumer<Element> reader) {
        for (Element element : elements) {
            boolean known = Stream.concat(Stream.of(element.text()), element.attributes().values().stream())
                    .allMatch(ExpressionEvaluator::isPlain);
            try {
                if (known) {
                    reader.accept(element);
                }
            } catch (DefinitionException e) {
                findings.add(Finding.error(e.place(), e.problem()));
            }
        }
        return this;
    }

    public FindingCollector add(Finding finding) {
        findings.add(finding);
        return this;
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }
}

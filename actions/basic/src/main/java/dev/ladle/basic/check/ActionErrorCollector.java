package dev.ladle.basic.check;

import dev.ladle.engine.action.Finding;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Collects the errors that parsing an action's elements throws. */
public final class ActionErrorCollector {
    private final List<Finding> findings = new ArrayList<>();

    /** Parses each element, except those that still hold an expression, whose value is not known yet. */
    public ActionErrorCollector each(List<Element> elements, Consumer<Element> reader) {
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

    public ActionErrorCollector add(Finding finding) {
        findings.add(finding);
        return this;
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }
}

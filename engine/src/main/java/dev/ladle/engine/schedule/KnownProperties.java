package dev.ladle.engine.schedule;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.run.Submission;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Problem;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The properties that validation can work out, which may be fewer than a run has. */
final class KnownProperties {
    private KnownProperties() {}

    /** Runs a check with them. A parameter without a value is no fault here: it may be given at the run. */
    static List<Finding> check(
            Element root, Submission submission, Function<Map<String, String>, List<Problem>> check) {
        try {
            List<DeclaredParameter> defaults = DeclaredParameter.allIn(root).stream()
                    .filter(parameter -> parameter.defaultValue().isPresent())
                    .toList();
            Map<String, String> properties = JobProperties.resolve(
                    defaults, List.of(submission.properties()), root.place().file());
            return check.apply(properties).stream().map(Finding::of).toList();
        } catch (DefinitionException e) {
            return List.of(Finding.of(Problem.of(e)));
        }
    }
}

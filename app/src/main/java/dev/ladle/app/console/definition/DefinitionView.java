package dev.ladle.app.console.definition;

import dev.ladle.app.console.page.PageView;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.metastore.runs.Run;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A run's definition as it was last read, with passwords masked. */
public record DefinitionView(Run run, String file, List<String> lines, Map<String, String> properties)
        implements PageView {

    public static DefinitionView of(Run run, RunDescription description) {
        return new DefinitionView(
                run, description.file(), description.xml().lines().toList(), new TreeMap<>(description.properties()));
    }

    @Override
    public String template() {
        return "definition.jte";
    }
}

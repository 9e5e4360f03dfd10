package dev.ladle.engine.workflow;

import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.properties.PropertyFiles;
import dev.ladle.schema.xml.Element;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The resolved elements that both {@code <global>} and an action may hold.
 *
 * @param jobXml paths of files, relative to the application
 */
record SharedActionElements(
        Optional<String> nameNode,
        Optional<String> resourceManager,
        List<String> jobXml,
        Map<String, String> configuration) {
    static final SharedActionElements NONE =
            new SharedActionElements(Optional.empty(), Optional.empty(), List.of(), Map.of());

    static SharedActionElements in(Element parent) {
        Map<String, String> configuration = new HashMap<>();
        parent.child("launcher")
                .ifPresent(launcher -> launcher.children()
                        .forEach(child -> configuration.put(
                                "oozie.launcher." + child.name().replace("java-opts", "javaopts"), child.text())));
        configuration.putAll(PropertyFiles.configurationIn(parent));
        return new SharedActionElements(
                text(parent, "name-node"),
                text(parent, "resource-manager").or(() -> text(parent, "job-tracker")),
                parent.childTexts("job-xml"),
                configuration);
    }

    /** These elements, overridden by the given ones. */
    SharedActionElements under(SharedActionElements stronger) {
        return new SharedActionElements(
                stronger.nameNode.or(() -> nameNode),
                stronger.resourceManager.or(() -> resourceManager),
                Stream.concat(jobXml.stream(), stronger.jobXml.stream()).toList(),
                JobProperties.merge(List.of(configuration, stronger.configuration)));
    }

    /** The cluster that these name, as Hadoop's settings. */
    Map<String, String> cluster() {
        Map<String, String> settings = new HashMap<>();
        nameNode.ifPresent(name -> settings.put(ScopedFiles.DEFAULT_FILE_SYSTEM, name));
        resourceManager.ifPresent(
                name -> settings.put(HadoopSiteSettings.RESOURCE_MANAGER, name.replaceAll("^[a-z]+://|/+$", "")));
        return settings;
    }

    private static Optional<String> text(Element parent, String child) {
        return parent.childText(child).filter(text -> !text.isEmpty());
    }

    @Override
    public String toString() {
        return cluster().toString();
    }
}

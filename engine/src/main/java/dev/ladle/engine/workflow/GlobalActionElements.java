package dev.ladle.engine.workflow;

import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.properties.PropertyFileReader;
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
record GlobalActionElements(
        Optional<String> nameNode,
        Optional<String> resourceManager,
        List<String> jobXml,
        Map<String, String> configuration) {
    static final GlobalActionElements NONE =
            new GlobalActionElements(Optional.empty(), Optional.empty(), List.of(), Map.of());

    static GlobalActionElements in(Element parent) {
        Map<String, String> configuration = new HashMap<>();
        parent.child("launcher")
                .ifPresent(launcher -> launcher.children()
                        .forEach(child -> configuration.put(
                                "oozie.launcher." + child.name().replace("java-opts", "javaopts"), child.text())));
        configuration.putAll(PropertyFileReader.configurationIn(parent));
        return new GlobalActionElements(
                text(parent, "name-node"),
                text(parent, "resource-manager").or(() -> text(parent, "job-tracker")),
                parent.childTexts("job-xml"),
                configuration);
    }

    /** These elements, overridden by the given ones. */
    GlobalActionElements under(GlobalActionElements stronger) {
        return new GlobalActionElements(
                stronger.nameNode.or(() -> nameNode),
                stronger.resourceManager.or(() -> resourceManager),
                Stream.concat(jobXml.stream(), stronger.jobXml.stream()).toList(),
                OozieJobPropertyRules.merge(List.of(configuration, stronger.configuration)));
    }

    /** The cluster that these name, as Hadoop's settings. */
    Map<String, String> cluster() {
        Map<String, String> settings = new HashMap<>();
        nameNode.ifPresent(name -> settings.put(RunScopedFileSystems.DEFAULT_FILE_SYSTEM, name));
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

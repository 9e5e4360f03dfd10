package dev.ladle.schema.properties;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.util.List;
import java.util.Optional;

/** A property that a definition declares in {@code <parameters>}. One without a default must be given. */
public record DeclaredParameter(String name, Optional<String> defaultValue, Place place) {
    /** The parameters of a workflow, coordinator or bundle. */
    public static List<DeclaredParameter> allIn(Element root) {
        return root.children("parameters").stream()
                .flatMap(parameters -> parameters.children("property").stream())
                .map(DeclaredParameter::of)
                .toList();
    }

    private static DeclaredParameter of(Element property) {
        String name = property.requiredChild("name").text();
        if (name.isEmpty()) {
            throw new DefinitionException(property.place(), "a parameter needs a name");
        }
        return new DeclaredParameter(name, property.childText("value"), property.place());
    }

    @Override
    public String toString() {
        return name;
    }
}

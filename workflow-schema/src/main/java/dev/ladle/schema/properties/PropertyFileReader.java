package dev.ladle.schema.properties;

import dev.ladle.schema.text.InvisibleCharacters;
import dev.ladle.schema.text.PropertiesAndXmlFormats;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.XmlReader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the two formats that properties come in. References such as {@code ${a}} are left as they are. */
public final class PropertyFileReader {
    private static final char UNDECODABLE = '\uFFFD';

    /** The start of a line that is neither blank nor a comment, up to the end of its name. */
    private static final Pattern NAME = Pattern.compile("[\\s" + InvisibleCharacters.ONE + "]*+[^#!][^=:\\s]*+");

    private PropertyFileReader() {}

    /** Reads Hadoop's XML if the name ends in {@code .xml}, and Java properties otherwise. */
    public static Map<String, String> read(byte[] bytes, String file) {
        return file.toLowerCase(Locale.ROOT).endsWith(".xml")
                ? configuration(XmlReader.readKeepingBlanks(bytes, file))
                : properties(bytes, file);
    }

    /** Reads Java properties in UTF-8. */
    public static Map<String, String> properties(byte[] bytes, String file) {
        XmlReader.requireWithinLimit(bytes.length, file);
        String text = InvisibleCharacters.withoutByteOrderMark(new String(bytes, StandardCharsets.UTF_8));
        Map<String, String> values = PropertiesAndXmlFormats.fromProperties(text)
                .orElseThrow(() -> new DefinitionException(
                        firstLine(text, file, ".*\\\\u(?![0-9a-fA-F]{4}).*"),
                        "\\u must be followed by four hexadecimal digits; write a backslash as \\\\"));
        values.forEach((name, value) -> {
            // Such bytes do no harm in a comment.
            if ((name + value).indexOf(UNDECODABLE) >= 0 || name.indexOf(0) >= 0) {
                throw new DefinitionException(
                        firstLine(text, file, ".*[\\x00" + UNDECODABLE + "].*"),
                        "the file is not UTF-8; save it as UTF-8");
            }
        });
        requireVisibleNames(text, file);
        return values;
    }

    /** A property whose name holds an invisible space would be ignored, and nobody could see why. */
    private static void requireVisibleNames(String text, String file) {
        int number = 0;
        boolean continued = false;
        for (String line : text.lines().toList()) {
            number++;
            Matcher name = NAME.matcher(line);
            Optional<String> space =
                    !continued && name.lookingAt() ? InvisibleCharacters.in(name.group()) : Optional.empty();
            if (space.isPresent()) {
                throw new DefinitionException(
                        new Place(file, number, 0), "a property's name holds " + space.get() + "; type it again");
            }
            continued = line.endsWith("\\");
        }
    }

    /** Reads a {@code <configuration>}, in document order. As in Oozie, a property with an empty value is left out. */
    public static Map<String, String> configuration(Element configuration) {
        if (!configuration.name().equals("configuration")) {
            throw new DefinitionException(
                    configuration.place(), "expected <configuration>, but found <" + configuration.name() + ">");
        }
        var values = new LinkedHashMap<String, String>();
        for (Element child : configuration.children()) {
            switch (child.name()) {
                case "configuration" -> values.putAll(configuration(child));
                case "property" -> {
                    String name = field(child, "name");
                    if (name.isBlank()) {
                        throw new DefinitionException(child.place(), "<property> needs a <name>");
                    }
                    if (!field(child, "value").isEmpty()) {
                        values.put(name, field(child, "value"));
                    }
                }
                default ->
                    throw new DefinitionException(
                            child.place(),
                            "<" + child.name() + "> is not allowed in <configuration>; expected <property>");
            }
        }
        return Collections.unmodifiableMap(values);
    }

    /** The properties in an element's {@code <configuration>}; none if it has none. */
    public static Map<String, String> configurationIn(Element parent) {
        return parent.child("configuration")
                .map(PropertyFileReader::configuration)
                .orElse(Map.of());
    }

    // Hadoop 3 also writes <property name="a" value="b"/>.
    private static String field(Element property, String field) {
        return property.childText(field).or(() -> property.attribute(field)).orElse("");
    }

    private static Place firstLine(String text, String file, String regex) {
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            if (!line.stripLeading().startsWith("#") && line.matches(regex)) {
                return new Place(file, number, 0);
            }
        }
        return Place.of(file);
    }
}

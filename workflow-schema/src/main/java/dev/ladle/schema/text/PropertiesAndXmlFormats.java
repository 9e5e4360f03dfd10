package dev.ladle.schema.text;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Named values as Java properties, and as Hadoop's XML. */
public final class PropertiesAndXmlFormats {
    private PropertiesAndXmlFormats() {}

    /** Empty if the text holds a broken Unicode escape, which is all that can be wrong with Java properties. */
    public static Optional<Map<String, String>> fromProperties(String text) {
        var properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException brokenEscape) {
            return Optional.empty();
        }
        var values = new TreeMap<String, String>();
        properties.stringPropertyNames().forEach(name -> values.put(name, properties.getProperty(name)));
        return Optional.of(Collections.unmodifiableMap(values));
    }

    /** Sorted lines, without a date and without an end to the last. */
    public static String asProperties(Map<String, String> values) {
        var properties = new Properties();
        properties.putAll(values);
        var text = new StringWriter();
        try {
            properties.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(Collectors.joining("\n"));
    }

    /** A {@code <configuration>}, sorted by name. */
    public static String asConfiguration(Map<String, String> values) {
        return asConfiguration(new TreeMap<>(values), PropertiesAndXmlFormats::escape);
    }

    /** A {@code <configuration>} in the order of the map. */
    public static String asConfiguration(Map<String, String> values, UnaryOperator<String> escaping) {
        return values.entrySet().stream()
                .map(entry -> "  <property>\n    <name>%s</name>\n    <value>%s</value>\n  </property>\n"
                        .formatted(escaping.apply(entry.getKey()), escaping.apply(entry.getValue())))
                .collect(Collectors.joining("", "<configuration>\n", "</configuration>"));
    }

    /** Text as the content of an XML element. */
    public static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}

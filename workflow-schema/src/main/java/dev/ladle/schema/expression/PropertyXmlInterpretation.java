package dev.ladle.schema.expression;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a property's value means inside a definition. Oozie pastes a value into the XML unescaped when it is
 * well-formed already, so people escape the ampersands in JDBC URLs. Those references are read; markup stays text.
 */
public final class PropertyXmlInterpretation {
    private static final String NAMES = "amp|lt|gt|quot|apos|#[0-9]{1,5}|#x[0-9a-fA-F]{1,5}";
    private static final Pattern REFERENCE = Pattern.compile("&(" + NAMES + ");");
    private static final Pattern NOT_XML_TEXT = Pattern.compile("<|&(?!(?:" + NAMES + ");)");

    private PropertyXmlInterpretation() {}

    public static Optional<String> in(Map<String, String> properties, String name) {
        return Optional.ofNullable(properties.get(name)).map(PropertyXmlInterpretation::of);
    }

    private static String of(String value) {
        String text = value.trim();
        if (text.indexOf('&') < 0 || NOT_XML_TEXT.matcher(text).find()) {
            return text;
        }
        return REFERENCE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(character(match.group(1))));
    }

    private static String character(String name) {
        return switch (name) {
            case "amp" -> "&";
            case "lt" -> "<";
            case "gt" -> ">";
            case "quot" -> "\"";
            case "apos" -> "'";
            default ->
                Character.toString(
                        name.startsWith("#x")
                                ? Integer.parseInt(name.substring(2), 16)
                                : Integer.parseInt(name.substring(1)));
        };
    }
}

package dev.ladle.engine.secrets;

import dev.ladle.engine.secrets.XmlTokenizer.Piece;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Masks definitions and their properties for display. Besides what a {@link SecretMasker} knows, a value is a password if a
 * definition uses it as one, whatever the property that holds it is called. Comments are masked like the rest.
 */
public final class DefinitionMasker {
    private static final String REFERENCE = "\\$\\{\\s*+(?:\\w++:conf\\(['\"])?([\\w.-]++)(?:['\"]\\))?\\s*+}";
    private static final Pattern ANY_REFERENCE = Pattern.compile(REFERENCE);
    private static final Pattern NAMED_REFERENCE =
            Pattern.compile("(?<![\\w.-])(-[\\w.-]++\\s++|[\\w.-]++=)[\"']?" + REFERENCE);
    private static final Pattern ASSIGNMENT = Pattern.compile("(?<![\\w.-])([\\w.-]++)=(\\S++)");
    private static final Pattern ATTRIBUTE =
            Pattern.compile("(\\s(?!xmlns)[\\w:.-]++\\s*+=\\s*+)(?:\"([^\"]*+)\"|'([^']*+)')");

    private static final Pattern EXPRESSION = Pattern.compile("\\$\\{[^}]{0,1024}}");

    /** A name and its value: as all of an element's text, after {@code -D}, or as a URL's parameter. */
    private static final List<Pattern> SETTINGS = List.of(
            Pattern.compile("(?s)^([\\w.-]++)=(.++)"),
            Pattern.compile("(?<!\\S)-D\\s*+([\\w.-]++)=(\\S++)"),
            Pattern.compile("[?&;]([\\w.-]++)=([^&;\\s]++)"));

    private final SecretMasker masker = new SecretMasker();

    /** The values met so far that are not known to be harmless. */
    private final Set<String> doubtful = new HashSet<>();

    private final boolean restricted;

    public DefinitionMasker() {
        this(false);
    }

    private DefinitionMasker(boolean restricted) {
        this.restricted = restricted;
    }

    /** A masker that also hides each property value met so far, unless it is known to be harmless. */
    public DefinitionMasker restricted() {
        return new DefinitionMasker(true).conceal(restrictedValues());
    }

    /** All that {@link #restricted()} hides, sorted. */
    public List<String> restrictedValues() {
        // A log holds a value with its password already masked.
        List<String> asLogged = doubtful.stream().map(masker::mask).toList();
        return Stream.of(masker.secrets(), doubtful, asLogged)
                .flatMap(Collection::stream)
                .distinct()
                .sorted()
                .toList();
    }

    /** Adds values that only {@link #restricted()} is to hide. */
    public DefinitionMasker restrict(Collection<String> values) {
        doubtful.addAll(values);
        return this;
    }

    /** Takes note of values that a run has been given or has produced, and finds the passwords among them. */
    public DefinitionMasker learn(Map<String, String> values) {
        masker.concealIn(values);
        values.forEach(this::note);
        return this;
    }

    /** Finds the passwords of a definition that runs with these properties. */
    public DefinitionMasker learn(byte[] xml, Map<String, String> properties) {
        learn(properties);
        learn(XmlTokenizer.decode(xml), properties);
        return this;
    }

    public DefinitionMasker conceal(Collection<String> secrets) {
        secrets.forEach(masker::conceal);
        return this;
    }

    /** The values that are nothing but a password. */
    public List<String> secretsAmong(Collection<String> values) {
        return values.stream()
                .filter(value -> masker.mask(value).equals(SecretMasker.MASK))
                .distinct()
                .toList();
    }

    /** Sorted by name. Values whose names mark them as secret are masked even if they are new. */
    public Map<String, String> mask(Map<String, String> values) {
        masker.concealIn(values);
        Map<String, String> masked = new TreeMap<>();
        (restricted ? HarmlessValues.only(values) : values)
                .forEach((name, value) -> masked.put(name, masker.mask(value)));
        return Collections.unmodifiableMap(masked);
    }

    public String mask(String text) {
        return masker.mask(text);
    }

    /** The document as it was written, but for its passwords. */
    public String maskXml(byte[] xml) {
        return maskXml(XmlTokenizer.decode(xml));
    }

    private void learn(String xml, Map<String, String> properties) {
        StringBuilder text = new StringBuilder();
        String previous = "";
        for (Piece piece : XmlTokenizer.of(xml + "<>")) {
            switch (piece.kind()) {
                case COMMENT -> learn(piece.text(), properties);
                case TEXT -> text.append(StringEscapeUtils.unescapeXml(piece.text()));
                case LITERAL -> text.append(piece.text());
                case TAG -> {
                    String content = text.toString().strip();
                    text.setLength(0);
                    if (!content.isEmpty()) {
                        learnContent(content, piece.text(), previous, properties);
                        previous = content;
                    }
                }
                case BRACKET -> {}
            }
        }
    }

    /** An element's text, given the text of the one before, which may be a flag or a property's name. */
    private void learnContent(String written, String closingTag, String previous, Map<String, String> properties) {
        String content = ANY_REFERENCE
                .matcher(written)
                .replaceAll(found -> Matcher.quoteReplacement(properties.getOrDefault(found.group(1), found.group())));
        masker.concealInWords(List.of(previous, content));
        ASSIGNMENT
                .matcher(content)
                .results()
                .forEach(found -> masker.concealIn(Map.of(found.group(1), found.group(2))));
        NAMED_REFERENCE
                .matcher(written)
                .results()
                .forEach(
                        found -> masker.concealIn(Map.of(found.group(1), properties.getOrDefault(found.group(2), ""))));
        if (previous.matches("--?password") || closingTag.matches("</(\\w+:)?password\\s*>")) {
            masker.conceal(content);
        } else if (closingTag.matches("</(\\w+:)?value\\s*>")) {
            masker.concealIn(Map.of(previous, content));
            noteLiterals(previous, written);
        }
        for (Pattern setting : SETTINGS) {
            setting.matcher(written).results().forEach(found -> noteLiterals(found.group(1), found.group(2)));
        }
    }

    /** The values of the expressions between them are noted as the properties that they come from. */
    private void noteLiterals(String name, String written) {
        EXPRESSION.splitAsStream(written).forEach(literal -> note(name, literal));
    }

    private void note(String name, String value) {
        if (!HarmlessValues.isHarmless(name, value)) {
            doubtful.add(value);
        }
    }

    /** As {@link #maskXml(byte[])}, for a document that has been decoded. */
    public String maskXml(String xml) {
        return XmlTokenizer.of(xml).stream()
                .map(piece -> switch (piece.kind()) {
                    case COMMENT -> maskXml(piece.text());
                    case TEXT -> maskEscaped(piece.text());
                    case LITERAL -> masker.mask(piece.text());
                    case TAG -> maskAttributes(piece.text());
                    case BRACKET -> piece.text();
                })
                .collect(Collectors.joining());
    }

    /** Names are left alone: with the password "sqoop", a masked {@code <sqoop>} would give it away. */
    private String maskAttributes(String tag) {
        return ATTRIBUTE.matcher(tag).replaceAll(found -> {
            String quote = found.group(2) != null ? "\"" : "'";
            String value = Objects.requireNonNullElse(found.group(2), found.group(3));
            return Matcher.quoteReplacement(found.group(1) + quote + maskEscaped(value) + quote);
        });
    }

    private String maskEscaped(String written) {
        String plain = StringEscapeUtils.unescapeXml(written);
        String masked = masker.mask(plain);
        return masked.equals(plain) ? written : StringEscapeUtils.escapeXml10(masked);
    }
}

package dev.ladle.engine.secrets;

import dev.ladle.schema.text.InvisibleCharacters;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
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
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Masks definitions and their properties for display. Besides what a {@link SecretMasker} knows, a value is a password
 * if a definition uses it as one, whatever the property that holds it is called. Comments are masked like the rest.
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

    /** The values seen so far that are not known to be harmless. */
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

    /** Remembers values that a run was given or has produced, and finds the passwords among them. */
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

    /** The values that consist entirely of a password. */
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
        (restricted ? VisiblePropertyPolicy.only(values) : values)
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
        for (XmlTokenizer.Piece piece : XmlTokenizer.of(xml + "<>")) {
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

    /** Learns from an element's text. That of the previous element may be its flag or property name. */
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

    /** Notes the text between expressions. The expressions' values were noted with their properties. */
    private void noteLiterals(String name, String written) {
        EXPRESSION.splitAsStream(written).forEach(literal -> note(name, literal));
    }

    private void note(String name, String value) {
        if (!VisiblePropertyPolicy.isHarmless(name, value)) {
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

    /** Splits XML into pieces that join to exactly the original text, which a parser's events do not. */
    private static final class XmlTokenizer {
        private static final Pattern TAG = Pattern.compile("<(?:[^<>\"']++|\"[^<\"]*+\"|'[^<']*+')*+>");

        enum Kind {
            TAG,
            /** Characters with entities. */
            TEXT,
            /** The inside of a CDATA section. */
            LITERAL,
            /** The inside of a comment. */
            COMMENT,
            /** What opens or closes the last two. */
            BRACKET
        }

        record Piece(Kind kind, String text) {
            @Override
            public String toString() {
                return kind.name();
            }
        }

        private XmlTokenizer() {}

        /** In the encoding that the document declares. */
        static String decode(byte[] xml) {
            try {
                String encoding = XMLInputFactory.newDefaultFactory()
                        .createXMLStreamReader(new ByteArrayInputStream(xml))
                        .getEncoding();
                return InvisibleCharacters.withoutByteOrderMark(new String(xml, Charset.forName(encoding)));
            } catch (XMLStreamException e) {
                throw new IllegalArgumentException("not XML", e);
            }
        }

        /** It also takes fragments that are not well-formed, as the inside of a comment may be. */
        static List<Piece> of(String xml) {
            List<Piece> pieces = new ArrayList<>();
            Matcher tag = TAG.matcher(xml);
            int at = 0;
            while (at < xml.length()) {
                if (xml.startsWith("<!--", at)) {
                    at = addSection(xml, at, "<!--", Kind.COMMENT, "-->", pieces);
                } else if (xml.startsWith("<![CDATA[", at)) {
                    at = addSection(xml, at, "<![CDATA[", Kind.LITERAL, "]]>", pieces);
                } else if (tag.region(at, xml.length()).lookingAt()) {
                    pieces.add(new Piece(Kind.TAG, tag.group()));
                    at = tag.end();
                } else {
                    int end = find(xml, "<", at + 1);
                    pieces.add(new Piece(Kind.TEXT, xml.substring(at, end)));
                    at = end;
                }
            }
            return pieces;
        }

        private static int addSection(
                String xml, int at, String opening, Kind kind, String closing, List<Piece> pieces) {
            int end = find(xml, closing, at + opening.length());
            int after = Math.min(end + closing.length(), xml.length());
            pieces.add(new Piece(Kind.BRACKET, opening));
            pieces.add(new Piece(kind, xml.substring(at + opening.length(), end)));
            pieces.add(new Piece(Kind.BRACKET, xml.substring(end, after)));
            return after;
        }

        private static int find(String xml, String text, int from) {
            int found = xml.indexOf(text, from);
            return found < 0 ? xml.length() : found;
        }
    }
}

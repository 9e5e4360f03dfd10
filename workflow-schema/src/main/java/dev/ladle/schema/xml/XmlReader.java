package dev.ladle.schema.xml;

import dev.ladle.schema.text.InvisibleCharacters;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.ext.Locator2;

/** Turns the bytes of an XML file into elements. It never opens another file or address. */
public final class XmlReader {
    public static final int MAX_BYTES = 10 * 1024 * 1024;
    public static final int MAX_DEPTH = 64;
    public static final int MAX_ELEMENTS = 200_000;

    static final String LOCALE_PROPERTY = "http://apache.org/xml/properties/locale";

    private XmlReader() {}

    /**
     * Reads a document in the encoding that it declares. An element's place is where its start tag ends.
     *
     * @param file how messages name the document
     */
    public static Element read(byte[] bytes, String file) {
        return read(bytes, file, String::trim);
    }

    /** As {@link #read}, but a text of nothing but white space is kept, so that it differs from none. */
    public static Element readKeepingBlanks(byte[] bytes, String file) {
        return read(bytes, file, text -> text.isBlank() ? text : text.trim());
    }

    private static Element read(byte[] bytes, String file, UnaryOperator<String> trimming) {
        requireWithinLimit(bytes.length, file);
        if (bytes.length == 0) {
            throw new DefinitionException(Place.of(file), "the file is empty");
        }
        var tree = new TreeBuilder(file, trimming);
        try {
            parser(tree).parse(new InputSource(new ByteArrayInputStream(bytes)));
            return Objects.requireNonNull(tree.root);
        } catch (SAXParseException e) {
            requireMatchingEncoding(bytes, tree.encodingAtFailure, file);
            throw new DefinitionException(
                    new Place(file, Math.max(0, e.getLineNumber()), Math.max(0, e.getColumnNumber())),
                    "not well-formed XML: " + explain(String.valueOf(e.getMessage()))
                            + invisibleSpace(bytes, e.getLineNumber()));
        } catch (UnsupportedEncodingException e) {
            throw new DefinitionException(new Place(file, 1, 0), "unknown encoding " + e.getMessage());
        } catch (SAXException | IOException e) {
            throw new DefinitionException(tree.place(), "not well-formed XML: " + e.getMessage());
        }
    }

    /** Lets a caller refuse an oversized file before it reads it. */
    public static void requireWithinLimit(long bytes, String file) {
        if (bytes > MAX_BYTES) {
            throw new DefinitionException(
                    Place.of(file), "the file is larger than the limit of " + MAX_BYTES / (1024 * 1024) + " MB");
        }
    }

    private static XMLReader parser(TreeBuilder tree) {
        try {
            var factory = SAXParserFactory.newDefaultInstance();
            factory.setNamespaceAware(true);
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            var reader = factory.newSAXParser().getXMLReader();
            reader.setProperty(LOCALE_PROPERTY, Locale.ROOT);
            reader.setProperty("http://xml.org/sax/properties/lexical-handler", tree);
            reader.setContentHandler(tree);
            reader.setErrorHandler(tree);
            return reader;
        } catch (ParserConfigurationException | SAXException e) {
            throw new IllegalStateException("The JDK's XML parser lacks a standard feature", e);
        }
    }

    /** The parser itself says only that it found content in the prolog. */
    private static void requireMatchingEncoding(byte[] bytes, @Nullable String declared, String file) {
        // In UTF-16, every second byte of "<?xml" is zero.
        boolean utf16 = bytes.length > 3 && (bytes[2] == 0 || bytes[3] == 0);
        if (declared != null && utf16 != declared.toUpperCase(Locale.ROOT).startsWith("UTF-16")) {
            throw new DefinitionException(
                    new Place(file, 1, 0),
                    "the file is " + (utf16 ? "" : "not ") + "saved as UTF-16, but its declared encoding is " + declared
                            + "; save it as UTF-8, with <?xml ... encoding=\"UTF-8\"?>");
        }
    }

    private static String invisibleSpace(byte[] bytes, int line) {
        return InvisibleCharacters.withoutByteOrderMark(new String(bytes, StandardCharsets.UTF_8))
                .lines()
                .skip(Math.max(0, line - 1))
                .findFirst()
                .flatMap(InvisibleCharacters::in)
                .map(" The line holds "::concat)
                .orElse("");
    }

    private static String explain(String message) {
        if (message.contains("must start and end within the same entity")) {
            return "the file ends before all its elements are closed. Was it cut short?";
        }
        // The parser's own words would quote what follows the ampersand, which may be part of a password.
        if (message.contains("entity")) {
            return "write & as &amp;, or put the text in <![CDATA[...]]>";
        }
        if (message.contains("UTF-8 sequence")) {
            return "the file is not UTF-8; save it as UTF-8, or name its encoding in <?xml ... encoding=\"...\"?>";
        }
        if (message.contains("[xX][mM][lL]")) {
            return "<?xml ...?> must be the very first thing in the file";
        }
        if (message.contains("well-formed character data")) {
            return "write < as &lt;, or put the text in <![CDATA[...]]>";
        }
        return message;
    }

    private record Open(Map<String, String> attributes, Place place, StringBuilder text, List<Element> children) {}

    private static final class TreeBuilder extends DefaultHandler2 {
        private final String file;
        private final UnaryOperator<String> trimming;
        private final Deque<Open> open = new ArrayDeque<>();
        private @Nullable Locator locator;
        private @Nullable Element root;
        private @Nullable String encodingAtFailure;
        private int elements;

        TreeBuilder(String file, UnaryOperator<String> trimming) {
            this.file = file;
            this.trimming = trimming;
        }

        Place place() {
            return locator == null
                    ? Place.of(file)
                    : new Place(file, Math.max(0, locator.getLineNumber()), Math.max(0, locator.getColumnNumber()));
        }

        @Override
        public void setDocumentLocator(Locator locator) {
            this.locator = locator;
        }

        @Override
        public void fatalError(SAXParseException failure) throws SAXParseException {
            encodingAtFailure = locator instanceof Locator2 known ? known.getEncoding() : null;
            throw failure;
        }

        @Override
        public void startDTD(String name, String publicId, String systemId) {
            throw new DefinitionException(place(), "a DOCTYPE is not allowed; remove it");
        }

        @Override
        public void startElement(String namespace, String name, String qualifiedName, Attributes attributes) {
            if (open.size() == MAX_DEPTH) {
                throw new DefinitionException(place(), "elements are nested deeper than the limit of " + MAX_DEPTH);
            }
            if (++elements > MAX_ELEMENTS) {
                throw new DefinitionException(
                        place(), "the file has more than the limit of " + MAX_ELEMENTS + " elements");
            }
            var values = new HashMap<String, String>();
            for (int i = 0; i < attributes.getLength(); i++) {
                if (!attributes.getURI(i).equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI)) {
                    values.put(attributes.getQName(i), attributes.getValue(i).trim());
                }
            }
            open.push(new Open(values, place(), new StringBuilder(), new ArrayList<>()));
        }

        @Override
        public void characters(char[] characters, int start, int length) {
            open.element().text().append(characters, start, length);
        }

        /** A comment separates the words on either side of it, as in Oozie. */
        @Override
        public void comment(char[] characters, int start, int length) {
            if (!open.isEmpty()) {
                open.element().text().append(' ');
            }
        }

        @Override
        public void endElement(String namespace, String name, String qualifiedName) {
            var ended = open.pop();
            var element = new Element(
                    namespace,
                    name,
                    ended.attributes(),
                    trimming.apply(ended.text().toString()),
                    ended.children(),
                    ended.place());
            if (open.isEmpty()) {
                root = element;
            } else {
                open.element().children().add(element);
            }
        }
    }
}

package dev.ladle.engine.secrets;

import dev.ladle.schema.text.InvisibleSpaces;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;

/** Cuts XML into pieces that join up to the same text again, which no parser's events do. */
final class XmlTokenizer {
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
            return InvisibleSpaces.withoutByteOrderMark(new String(xml, Charset.forName(encoding)));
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

    private static int addSection(String xml, int at, String opening, Kind kind, String closing, List<Piece> pieces) {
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

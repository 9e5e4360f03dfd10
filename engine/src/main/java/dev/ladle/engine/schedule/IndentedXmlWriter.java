package dev.ladle.engine.schedule;

import dev.ladle.schema.xml.Element;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes elements as indented XML. */
final class IndentedXmlWriter {
    private IndentedXmlWriter() {}

    static byte[] of(Element root) {
        var text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            write(root, "", "\n", xml);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static void write(Element element, String outerNamespace, String newLine, XMLStreamWriter xml)
            throws XMLStreamException {
        xml.writeStartElement(element.name());
        if (!element.namespace().equals(outerNamespace)) {
            xml.writeDefaultNamespace(element.namespace());
        }
        for (Map.Entry<String, String> attribute : new TreeMap<>(element.attributes()).entrySet()) {
            xml.writeAttribute(attribute.getKey(), attribute.getValue());
        }
        xml.writeCharacters(element.text());
        for (Element child : element.children()) {
            xml.writeCharacters(newLine + "  ");
            write(child, element.namespace(), newLine + "  ", xml);
        }
        xml.writeCharacters(element.children().isEmpty() ? "" : newLine);
        xml.writeEndElement();
    }
}

package dev.ladle.basic.program;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** An action's configuration in Hadoop's format, with a line for each property so that scripts can grep it. */
final class ActionConfigurationXml {
    private ActionConfigurationXml() {}

    /** The file may hold passwords, so the directory must be private. */
    static Path write(Map<String, String> configuration, Path directory) throws IOException {
        Path file = directory.resolve("action.xml");
        try (Writer text = Files.newBufferedWriter(file)) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("configuration");
            for (Map.Entry<String, String> property : new TreeMap<>(configuration).entrySet()) {
                xml.writeCharacters("\n");
                xml.writeStartElement("property");
                writeElement(xml, "name", property.getKey());
                writeElement(xml, "value", property.getValue());
                xml.writeEndElement();
            }
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.flush();
            text.write("\n");
        } catch (XMLStreamException e) {
            throw new IOException("cannot write " + file + ": " + e.getMessage(), e);
        }
        return file;
    }

    private static void writeElement(XMLStreamWriter xml, String name, String text) throws XMLStreamException {
        xml.writeStartElement(name);
        xml.writeCharacters(text);
        xml.writeEndElement();
    }
}

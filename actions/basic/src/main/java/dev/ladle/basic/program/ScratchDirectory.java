package dev.ladle.basic.program;

import dev.ladle.engine.run.RunFiles;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A private directory for the files that Ladle and a program exchange. They may hold passwords, and are deleted at the end. */
record ScratchDirectory(Path path) implements AutoCloseable {
    static ScratchDirectory in(Path workingDirectory) throws IOException {
        return new ScratchDirectory(Files.createTempDirectory(workingDirectory, ".ladle-"));
    }

    @Override
    public void close() {
        RunFiles.deleteTree(path);
    }

    /** Writes the action's configuration in Hadoop's format, one property to a line so that scripts can grep it. */
    Path writeConfiguration(Map<String, String> configuration) throws IOException {
        Path file = path.resolve("action.xml");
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

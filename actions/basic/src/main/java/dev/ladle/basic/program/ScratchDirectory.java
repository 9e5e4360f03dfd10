package dev.ladle.basic.program;

import dev.ladle.engine.run.RunLogAndWorkDirs;
import dev.ladle.schema.text.PropertiesAndXmlFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** A private directory for the files that Ladle and a program exchange. They may hold passwords, and are deleted at the end. */
record ScratchDirectory(Path path) implements AutoCloseable {
    static ScratchDirectory in(Path workingDirectory) throws IOException {
        return new ScratchDirectory(Files.createTempDirectory(workingDirectory, ".ladle-"));
    }

    @Override
    public void close() {
        RunLogAndWorkDirs.deleteTree(path);
    }

    /** Writes the action's configuration in Hadoop's format, one property to a line so that scripts can grep it. */
    Path writeConfiguration(Map<String, String> configuration) throws IOException {
        StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?><configuration>\n");
        new TreeMap<>(configuration)
                .forEach((name, value) -> xml.append("<property><name>%s</name><value>%s</value></property>\n"
                        .formatted(PropertiesAndXmlFormats.escape(name), PropertiesAndXmlFormats.escape(value))));
        return Files.writeString(path.resolve("action.xml"), xml.append("</configuration>\n"));
    }
}

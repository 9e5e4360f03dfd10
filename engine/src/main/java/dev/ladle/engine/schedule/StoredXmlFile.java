package dev.ladle.engine.schedule;

import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.XmlReader;
import org.apache.hadoop.fs.Path;

/**
 * An XML file as it was at submission.
 *
 * @param name how messages name it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and JSON carries the bytes as they are.
record StoredXmlFile(String name, byte[] bytes) {
    static StoredXmlFile read(Path file, DefinitionFiles files) {
        return new StoredXmlFile(ScopedFiles.shown(file), files.read(file));
    }

    Element root() {
        return XmlReader.read(bytes, name);
    }
}

package dev.ladle.engine.schedule;

import dev.ladle.engine.files.DefinitionFileReader;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.XmlReader;
import org.apache.hadoop.fs.Path;

/**
 * An XML file as it was at submission.
 *
 * @param name how messages name it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and JSON carries the bytes as they are.
record SubmittedXmlSnapshot(String name, byte[] bytes) {
    static SubmittedXmlSnapshot read(Path file, DefinitionFileReader files) {
        return new SubmittedXmlSnapshot(RunScopedFileSystems.shown(file), files.read(file));
    }

    Element root() {
        return XmlReader.read(bytes, name);
    }
}

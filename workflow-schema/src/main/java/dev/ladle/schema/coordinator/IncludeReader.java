package dev.ladle.schema.coordinator;

import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;

/** Reads the files that {@code <include>} names. */
@FunctionalInterface
public interface IncludeReader {
    /**
     * Reads one file.
     *
     * @param path as written, with its expressions resolved
     * @param place where the {@code <include>} stands
     */
    Element read(String path, Place place);
}

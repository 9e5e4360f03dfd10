package dev.ladle.transfer.cursor.index;

import java.util.Map;
import java.util.Set;

/** Where one cursor keeps the entries that are too large to stay in it. A page never changes. */
public interface IndexPageStore {
    Set<String> names();

    String read(String name);

    /** Stores pages under their names. */
    void write(Map<String, String> pages);

    /** Gives up the pages that are not named. */
    void retain(Set<String> names);
}

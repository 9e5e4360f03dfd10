package dev.ladle.transfer.commit;

import java.util.Map;
import java.util.Set;

/** Holds the parts of a cursor's state that are too large for one entry of the job store. A page never changes. */
public interface CursorStatePageStore {
    Set<String> names();

    String read(String name);

    /** Stores pages under their names. */
    void write(Map<String, String> pages);

    /** Gives up the pages that are not named. */
    void retain(Set<String> names);
}

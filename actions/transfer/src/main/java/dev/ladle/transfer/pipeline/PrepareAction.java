package dev.ladle.transfer.pipeline;

import dev.ladle.transfer.storage.Location;
import java.io.IOException;

/** An action's {@code <prepare>}, which may delete files before anything is read. */
public interface PrepareAction extends Runnable {
    PrepareAction NONE = () -> {};

    /** Whether it would now delete a directory, or any data in it. */
    default boolean deletesFrom(Location directory) throws IOException {
        return false;
    }
}

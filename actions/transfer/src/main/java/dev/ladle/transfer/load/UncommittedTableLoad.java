package dev.ladle.transfer.load;

import java.io.IOException;

/** One try at loading a table, in two steps so that the intent can be stored between them. Closing it ends its session. */
interface UncommittedTableLoad extends AutoCloseable {
    /** Does all that can still be undone. */
    TableLoadResult load() throws IOException;

    /** Does what cannot be undone. If that was the loading itself, the result differs from the first. */
    TableLoadResult commit() throws IOException;

    /** What it knows it has done to the table, also after a failure. */
    Effect effect();

    @Override
    void close();

    enum Effect {
        NONE,
        IN_DOUBT,
        COMMITTED
    }
}

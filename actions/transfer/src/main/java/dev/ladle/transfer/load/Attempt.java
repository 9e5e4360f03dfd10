package dev.ladle.transfer.load;

import java.io.IOException;

/** One try at loading and committing an export. */
interface Attempt {
    ExportResult run(Gate gate) throws IOException;

    /** What the attempt knows it has done to the table, also after a failure. */
    Effect effect();

    enum Effect {
        NONE,
        IN_DOUBT,
        COMMITTED
    }
}

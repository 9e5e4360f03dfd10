package dev.ladle.transfer.format;

import dev.ladle.transfer.row.Schema;

/** The columns of a file, and the options with which it is written or read. */
public record Layout(Schema schema, FormatOptions options) {
    public Layout with(FormatOptions other) {
        return new Layout(schema, other);
    }
}

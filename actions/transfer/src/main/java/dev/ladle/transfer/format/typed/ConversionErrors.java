package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.ValueException;

/** Errors for a value that its stored type cannot hold, each naming the flags that help. */
final class ConversionErrors {
    private ConversionErrors() {}

    static ValueException inSqoopsType(Column column, byte[] value, int from, int to, String reason) {
        return new ValueException(
                column,
                Utf8.shown(value, from, to) + " does not fit Sqoop's type: " + reason
                        + ". Keep it with --logical-types (Avro or Parquet; a directory keeps the types it has), or"
                        + " cut it as Sqoop did with --sqoop-types.");
    }

    static ValueException inAnyType(Column column, byte[] value, int from, int to, StoredType type, String javaType) {
        return new ValueException(
                column,
                Utf8.shown(value, from, to) + " cannot be stored as a " + type + ", with or without --logical-types."
                        + " Keep it with --map-column-java " + column.name() + "=" + javaType
                        + ", or let --sqoop-types cut it where Sqoop did.");
    }
}

package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.format.typed.StoredType.Form;
import dev.ladle.transfer.row.Column;
import java.sql.Types;

/** How a record class serialises a field, after the byte that says whether it is NULL. */
public enum WritableFieldType {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    /** The scale, whether the digits fit a long, and the digits as a long or as a string. */
    DECIMAL,
    /** A variable-length size and UTF-8. */
    STRING,
    /** A four-byte size and the bytes. */
    BYTES,
    /** Whether it lies outside, then a reference or a {@link #STRING}. */
    CLOB,
    /** Whether it lies outside, then a reference or {@link #BYTES}. */
    BLOB,
    /** Milliseconds. */
    DATE,
    TIME,
    /** Milliseconds, then the nanoseconds of the second. */
    TIMESTAMP;

    public static WritableFieldType of(Column column) {
        return switch (column.kind()) {
            case BOOLEAN -> BOOLEAN;
            case INT -> INT;
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> DECIMAL;
            case STRING -> LobReference.appliesTo(column) ? CLOB : STRING;
            case BINARY -> LobReference.appliesTo(column) ? BLOB : BYTES;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP, INSTANT -> TIMESTAMP;
        };
    }

    StoredType stored() {
        return switch (this) {
            case BOOLEAN -> StoredType.of(Form.BOOLEAN);
            case INT -> StoredType.of(Form.INT);
            case LONG -> StoredType.of(Form.LONG);
            case FLOAT -> StoredType.of(Form.FLOAT);
            case DOUBLE -> StoredType.of(Form.DOUBLE);
            case DECIMAL -> StoredType.of(Form.DECIMAL);
            case STRING, CLOB -> StoredType.of(Form.STRING);
            case BYTES, BLOB -> StoredType.of(Form.BYTES);
            case DATE -> StoredType.ofLong(Types.DATE);
            case TIME -> StoredType.ofLong(Types.TIME);
            case TIMESTAMP -> StoredType.temporal(Form.SQOOP_TIMESTAMP, StoredType.NANOS);
        };
    }
}

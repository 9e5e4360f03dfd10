package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.format.typed.StoredType.Form;

/** How the file of a table stores dates and wall-clock timestamps. That depends on the age of the table's readers. */
public enum ParquetTimeEncoding {
    /** As Parquet's specification has it: 64-bit timestamps, in the Gregorian calendar. */
    STANDARD,

    /** Timestamps are INT96, in the Gregorian calendar. */
    INT96,

    /** Timestamps are INT96, and days before 15 October 1582 are counted in the Julian calendar. */
    INT96_JULIAN;

    static final StoredType INT96_TYPE = StoredType.temporal(Form.LOCAL_INT96, StoredType.NANOS);

    StoredType adapt(StoredType standard) {
        return this != STANDARD && standard.form() == Form.TIMESTAMP ? INT96_TYPE : standard;
    }
}

package dev.ladle.transfer.row;

/**
 * What a column holds, and the one spelling in which a {@link Row} carries it.
 *
 * <p>Values travel as UTF-8 text because that is exact for all that databases hold, including what no Java type does,
 * and because the commonest transfer then only copies bytes. The spellings are those of Sqoop's text files.
 */
public enum Kind {
    /** {@code true} or {@code false}. A MySQL {@code tinyint(1)} that holds another number carries its digits. */
    BOOLEAN,
    /** Digits with an optional minus sign, within 32 bits. */
    INT,
    /** As {@link #INT}, within 64 bits. An unsigned column may exceed a Java long. */
    LONG,
    /** As {@link Float#toString(float)} spells it. */
    FLOAT,
    /** As {@link Double#toString(double)} spells it. */
    DOUBLE,
    /** Plain digits that keep their scale; or {@code NaN}, {@code Infinity}, {@code -Infinity}. */
    DECIMAL,
    /** Any text. Types with no kind of their own (uuid, json, arrays) travel as the database spells them. */
    STRING,
    /** The bytes themselves. */
    BINARY,
    /**
     * {@code 2024-02-29}, in the proleptic Gregorian calendar. What has no such spelling keeps the database's own:
     * {@code infinity}, {@code 0000-00-00}, {@code 0044-03-15 BC}.
     */
    DATE,
    /** {@code 07:08:09}, with a fraction only if it is not zero. MySQL's may be negative or exceed 24 hours. */
    TIME,
    /**
     * A wall-clock time, {@code 2024-02-29 13:14:15.0}: at least one fraction digit and no other trailing zeros. Odd
     * values are treated as for {@link #DATE}.
     */
    TIMESTAMP,
    /** A point in time, spelled as the {@link #TIMESTAMP} that it is in UTC. */
    INSTANT;

    /** Whether it is a date, a time or both. */
    public boolean isTemporal() {
        return this == DATE || this == TIME || this == TIMESTAMP || this == INSTANT;
    }
}

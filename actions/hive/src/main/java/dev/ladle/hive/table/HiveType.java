package dev.ladle.hive.table;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of Hive's types that a database's column can fill.
 *
 * @param size a decimal's digits, or the most characters of a text; otherwise 0
 * @param scale a decimal's digits after the point
 */
public record HiveType(Base base, int size, int scale) {
    public static final int WIDEST_DECIMAL = 38;

    private static final int PLAIN_DECIMAL_DIGITS = 10;
    private static final Pattern SPELLING = Pattern.compile("([A-Z]+)(?:\\((\\d{1,5})(?:,(\\d{1,2}))?\\))?");

    /** A type without its size. */
    public enum Base {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        STRING,
        VARCHAR,
        CHAR,
        BINARY,
        DATE,
        TIMESTAMP
    }

    public static HiveType of(Base base) {
        return new HiveType(base, 0, 0);
    }

    /** Absent for arrays, maps, structs, unions, timestamps with a zone, and whatever is no type. */
    public static Optional<HiveType> parse(String spelled) {
        Matcher parts = SPELLING.matcher(spelled.toUpperCase(Locale.ROOT).replaceAll("\\s", ""));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String name = switch (parts.group(1)) {
            case "INTEGER" -> "INT";
            case "NUMERIC", "DEC" -> "DECIMAL";
            case "DOUBLEPRECISION" -> "DOUBLE";
            default -> parts.group(1);
        };
        int size = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        for (Base base : Base.values()) {
            if (base.name().equals(name)) {
                boolean plainDecimal = base == Base.DECIMAL && parts.group(2) == null;
                return Optional.of(new HiveType(base, plainDecimal ? PLAIN_DECIMAL_DIGITS : size, scale))
                        .filter(HiveType::wellSized);
            }
        }
        return Optional.empty();
    }

    /** As HiveQL and ORC spell it. */
    @Override
    public String toString() {
        String name = base.name().toLowerCase(Locale.ROOT);
        return size == 0 ? name : name + "(" + size + (base == Base.DECIMAL ? "," + scale : "") + ")";
    }

    private boolean wellSized() {
        return switch (base) {
            case DECIMAL -> size > 0 && size <= WIDEST_DECIMAL && scale <= size;
            case CHAR, VARCHAR -> size > 0 && scale == 0;
            default -> size == 0 && scale == 0;
        };
    }
}

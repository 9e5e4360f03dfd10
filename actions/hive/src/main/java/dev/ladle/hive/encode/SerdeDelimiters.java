package dev.ladle.hive.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;

/**
 * The bytes that Hive's LazySimpleSerDe gives a meaning to.
 *
 * @param escapesLineEnds whether the table says that an escaped {@code n} or {@code r} is a line end
 */
public record SerdeDelimiters(byte delimiter, Optional<Byte> escape, boolean escapesLineEnds, String nullMarker) {
    public static final String FIELD_DELIMITER = "field.delim";
    public static final String ESCAPE = "escape.delim";
    public static final String ESCAPE_LINE_ENDS = "serialization.escape.crlf";
    public static final String NULL_MARKER = "serialization.null.format";

    /** Stands in for a missing field delimiter. */
    public static final String FORMAT = "serialization.format";

    public static SerdeDelimiters of(Map<String, String> properties) {
        Optional<Byte> escape = Optional.ofNullable(properties.get(ESCAPE)).map(mark -> oneByte(mark, '\\'));
        return new SerdeDelimiters(
                oneByte(properties.getOrDefault(FIELD_DELIMITER, properties.getOrDefault(FORMAT, "")), '\001'),
                escape,
                escape.isPresent() && Boolean.parseBoolean(properties.get(ESCAPE_LINE_ENDS)),
                properties.getOrDefault(NULL_MARKER, "\\N"));
    }

    /** Whether a reader can find the fields and their NULLs at all. */
    public boolean readable() {
        for (byte b : nullMarker.getBytes(UTF_8)) {
            if (b == delimiter || lineEnd(b)) {
                return false;
            }
        }
        return !lineEnd(delimiter)
                && escape.filter(mark -> mark == delimiter || lineEnd(mark) || endsInOpenEscape(mark))
                        .isEmpty();
    }

    public static boolean lineEnd(byte b) {
        return b == '\n' || b == '\r';
    }

    private boolean endsInOpenEscape(byte mark) {
        boolean open = false;
        for (byte b : nullMarker.getBytes(UTF_8)) {
            open = !open && b == mark;
        }
        return open;
    }

    /** Hive takes a number for the byte of that value, and of any other text the low byte of its first character. */
    private static byte oneByte(String mark, char otherwise) {
        if (mark.matches("[-+]?\\d{1,3}") && Integer.parseInt(mark) == (byte) Integer.parseInt(mark)) {
            return Byte.parseByte(mark);
        }
        return (byte) (mark.isEmpty() ? otherwise : mark.charAt(0));
    }
}

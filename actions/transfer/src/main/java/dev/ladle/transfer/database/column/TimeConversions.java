package dev.ladle.transfer.database.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.MutableDateTime;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;

/** Dates and times between {@code java.time}, the databases' text and the spellings of rows. No zone is involved. */
public final class TimeConversions {

    private TimeConversions() {}

    public static String spell(LocalDate date) {
        ByteBuilder text = new ByteBuilder();
        new MutableDateTime()
                .set(date.toEpochDay() * MutableDateTime.SECONDS_PER_DAY, 0)
                .printDate(text);
        return text.toString();
    }

    public static String spell(LocalTime time) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    public static String spell(LocalDateTime time) {
        ByteBuilder text = new ByteBuilder();
        new MutableDateTime()
                .set(time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND))
                .printTimestamp(text);
        return text.toString();
    }

    /** Gives a whole second its {@code .0} in a timestamp that has no trailing zeros. */
    public static String withFraction(String timestamp) {
        int lastColon = timestamp.lastIndexOf(':');
        if (lastColon < 0 || timestamp.indexOf('.') >= 0) {
            return timestamp;
        }
        return timestamp.substring(0, lastColon + 3) + ".0" + timestamp.substring(lastColon + 3);
    }

    /**
     * Reads a timestamp, or a date as its first moment.
     *
     * @throws DateTimeParseException for what only a database can hold, such as {@code infinity}
     */
    public static LocalDateTime parse(String spelled) {
        byte[] text = spelled.getBytes(UTF_8);
        MutableDateTime time = new MutableDateTime();
        if (!time.parseRegular(text, 0, text.length)) {
            throw new DateTimeParseException("'" + spelled + "' is not a date", spelled, 0);
        }
        return time.toLocalDateTime();
    }
}

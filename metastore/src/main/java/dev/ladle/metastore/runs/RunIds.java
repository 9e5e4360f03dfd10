package dev.ladle.metastore.runs;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Ids in Oozie's shape: a number, the time of creation, and a letter for the kind. */
final class RunIds {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyMMddHHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private static final int LEAST_DIGITS = 7;

    private RunIds() {}

    static String of(long number, Instant created, RunKind kind) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, LEAST_DIGITS - digits.length())) + digits + "-" + TIME.format(created) + "-ladle-"
                + kind.letter();
    }

    static long number(String id) {
        return Long.parseLong(id.substring(0, id.indexOf('-')));
    }

    static Instant created(String id) {
        return TIME.parse(id.split("-", -1)[1], Instant::from);
    }
}

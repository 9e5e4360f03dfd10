package dev.ladle.app.terminal;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats values for the command line, the same in every locale. */
public final class TerminalFormat {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private TerminalFormat() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** "1 file", "2 files". */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static String duration(Instant start, Instant end) {
        Duration taken = Duration.between(start, end);
        if (taken.toMinutes() == 0) {
            return String.format(Locale.ROOT, "%.1f s", taken.toMillis() / 1000.0);
        }
        return taken.toHours() == 0
                ? taken.toMinutes() + " min " + taken.toSecondsPart() + " s"
                : taken.toHours() + " h " + taken.toMinutesPart() + " min";
    }

    /** Text from data or a child process must not steer the terminal. */
    public static String printable(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll("?");
    }
}

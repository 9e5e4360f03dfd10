package dev.ladle.hive.table;

import dev.ladle.engine.error.LadleException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The groups of Hive's releases that read Parquet and ORC files alike. */
public enum HiveVersionFamily {
    /**
     * Hive 2.3 and 3.0. Their types are those of {@code java.sql}, whose calendar is Julian until 4 October 1582 and goes
     * on with the 15th.
     */
    HIVE_2,

    /** Hive 3.1, whose calendar is Gregorian throughout, whatever a file says. */
    HIVE_3,

    /** Hive 4, which takes the calendar from the file, and reads Parquet's 64-bit timestamps and Zstandard. */
    HIVE_4;

    /** A server that has this setting reads as Hive 4 does. Some vendors have added that to their Hive 3.1. */
    public static final String HIVE_4_SETTING = "hive.parquet.write.int64.timestamp";

    private static final Pattern MAJOR_AND_MINOR = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})\\b");

    /**
     * The generation of a server.
     *
     * @param version as HiveServer2 states it, such as {@code 2.3.9} or {@code 3.1.0.3.1.4.0-315}
     * @throws LadleException if Ladle cannot write for that version
     */
    public static HiveVersionFamily of(String version, boolean hasHive4Setting) {
        Matcher numbers = MAJOR_AND_MINOR.matcher(version);
        if (!numbers.lookingAt() || !atLeast(numbers, 2, 3)) {
            throw new LadleException("HiveServer2 is of version " + version + ", and Ladle writes tables for Hive 2.3"
                    + " or newer. Import into a directory with --target-dir, and load that in a hive2 action");
        }
        if (atLeast(numbers, 4, 0) || (hasHive4Setting && atLeast(numbers, 3, 1))) {
            return HIVE_4;
        }
        return atLeast(numbers, 3, 1) ? HIVE_3 : HIVE_2;
    }

    private static boolean atLeast(Matcher version, int major, int minor) {
        int own = Integer.parseInt(version.group(1));
        return own > major || (own == major && Integer.parseInt(version.group(2)) >= minor);
    }
}

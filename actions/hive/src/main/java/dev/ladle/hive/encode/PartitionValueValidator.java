package dev.ladle.hive.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks that a value can name a partition. */
public final class PartitionValueValidator {
    /** A directory's name has at most 255 bytes, and holds the key too. */
    private static final int LONGEST = 200;

    private PartitionValueValidator() {}

    /** A value from the command line, spelled as Hive spells it for a key of this type. */
    public static String fixed(String key, HiveType type, String given) {
        Row row = new Row(1);

        row.add(given);
        HiveColumnAssignment.Feed feed =
                new HiveColumnAssignment.Feed(0, new Column(key, Kind.STRING, Types.VARCHAR, "", 0, 0, false));
        HiveColumnAssignment column = new HiveColumnAssignment(key, type, Optional.of(feed), Optional.empty());
        HiveFileLayout text =
                new HiveFileLayout(HiveFileLayout.Format.TEXT, Codec.NONE, Map.of(), HiveVersionFamily.HIVE_4);
        HiveTableWriteSpec spec =
                new HiveTableWriteSpec(List.of(column), List.of(), text, Optional.empty(), ZoneOffset.UTC);
        String value;
        try {
            value = new HiveRowConverter(spec).columns(row).text(0);
        } catch (ValueException e) {
            throw new LadleException(
                    "The partition value '" + given + "' does not suit " + key + ", which is a " + type, e);
        }

        problem(value).ifPresent(problem -> {
            throw new LadleException("The value '" + given + "' of " + key + " " + problem);
        });
        return value;
    }

    static Optional<String> problem(String value) {
        if (value.isEmpty() || value.endsWith("__HIVE_DEFAULT_PARTITION__")) {
            return Optional.of("cannot name a partition: Hive would take it for NULL");
        }
        char last = value.charAt(value.length() - 1);
        // Hive describes such a partition's directory without the blank, and some metastores take the two for one.
        if (last >= ' ' && Character.isWhitespace(last)) {
            return Optional.of("cannot name a partition: it ends in a blank, which Hive would lose");
        }
        return value.length() > LONGEST / 3 && value.getBytes(UTF_8).length > LONGEST
                ? Optional.of("cannot name a partition: it has more than " + LONGEST + " bytes")
                : Optional.empty();
    }
}

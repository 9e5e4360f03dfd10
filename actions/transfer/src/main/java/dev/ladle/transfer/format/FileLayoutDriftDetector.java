package dev.ladle.transfer.format;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds the differences in layout between a destination's existing files and those that an import would add. */
public final class FileLayoutDriftDetector {
    private FileLayoutDriftDetector() {}

    public static TransferException refusal(Location existing, List<String> differences) {
        return new TransferException("New files would disagree with " + existing + ": "
                + String.join("; ", differences)
                + ". Import into a new directory, or use the columns (" + TransferOption.COLUMNS
                + ") and flags of the earlier imports.");
    }

    static void check(Location existing, Layout recorded, Layout wanted, boolean namesColumns) {
        List<String> differences = columns(recorded.schema(), wanted.schema(), namesColumns);
        if (recorded.options().sqoop2() != wanted.options().sqoop2()) {
            differences.add(TransferOption.SQOOP2_RECORDS + " has changed");
        }
        if (wanted.options().format().equals(FormatOptions.TEXT)
                || wanted.options().sqoop2()) {
            differences.addAll(
                    dialects(recorded.options().text(), wanted.options().text()));
            // Text does not record its zone, so no reader could tell the old instants from the new.
            ZoneId zone = recorded.options().zone();
            if (!zone.getRules().equals(wanted.options().zone().getRules())
                    && wanted.schema().columns().stream().anyMatch(column -> column.kind() == Kind.INSTANT)) {
                differences.add("its instants are printed in the time zone " + zone + ", and this run's (TZ) is "
                        + wanted.options().zone());
            }
        }
        if (!differences.isEmpty()) {
            throw refusal(existing, differences);
        }
    }

    private static List<String> columns(Schema before, Schema now, boolean namesColumns) {
        List<String> differences = new ArrayList<>();
        List<String> oldNames = before.names();
        List<String> newNames = now.names();
        for (Column old : before.columns()) {
            int index = newNames.indexOf(old.name());
            if (index < 0) {
                differences.add("column " + old.name() + " is gone");
            } else if (!spelledAlike(old.kind(), now.columns().get(index).kind())) {
                differences.add("column " + old.name() + " was " + describe(old) + " and is now "
                        + describe(now.columns().get(index)));
            }
        }
        for (Column column : now.columns()) {
            if (!oldNames.contains(column.name()) && !(namesColumns && column.nullable())) {
                differences.add("column " + column.name() + " is new, and "
                        + (namesColumns ? "not nullable" : "only Avro and Parquet can carry an added column"));
            }
        }
        if (differences.isEmpty() && !namesColumns && !oldNames.equals(newNames)) {
            differences.add("the columns were in the order " + oldNames + " and are now " + newNames);
        }
        return differences;
    }

    /** Formats in which the width of a number matters compare it themselves. */
    private static boolean spelledAlike(Kind before, Kind now) {
        return before == now || (before == Kind.INT && now == Kind.LONG);
    }

    private static String describe(Column column) {
        return column.typeName().isEmpty() ? column.kind().name().toLowerCase(Locale.ROOT) : column.typeName();
    }

    private static List<String> dialects(TextDialect before, TextDialect now) {
        List<String> differences = new ArrayList<>();
        if (!before.sameDelimiters(now)) {
            differences.add(
                    TransferOption.FIELDS_TERMINATED_BY + " or " + TransferOption.LINES_TERMINATED_BY + " has changed");
        }
        if (!before.sameQuoting(now)) {
            differences.add("the enclosing or escaping flags have changed");
        }
        if (!before.sameNulls(now)) {
            differences.add(TransferOption.NULL_STRING + " or " + TransferOption.NULL_NON_STRING + " has changed");
        }
        return differences;
    }
}

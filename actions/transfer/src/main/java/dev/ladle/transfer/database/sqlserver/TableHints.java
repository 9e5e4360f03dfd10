package dev.ladle.transfer.database.sqlserver;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table hints that a user gives. They become part of a statement, so nothing but Transact-SQL's table hints is accepted. */
public final class TableHints {
    /** A question mark in a name could be taken for a parameter. */
    private static final String NAME = "(?:[\\p{L}\\d_@#$]++|\\[(?:[^]?]|]])++])";

    private static final String NAMES = "\\(\\s*" + NAME + "(?:\\s*,\\s*" + NAME + ")*+\\s*\\)";

    private static final String KEYWORDS =
            "FORCESCAN|FORCESEEK|HOLDLOCK|IGNORE_CONSTRAINTS|IGNORE_TRIGGERS|KEEPDEFAULTS"
                    + "|KEEPIDENTITY|NOEXPAND|NOLOCK|NOWAIT|PAGLOCK|READCOMMITTED|READCOMMITTEDLOCK|READPAST|READUNCOMMITTED"
                    + "|REPEATABLEREAD|ROWLOCK|SERIALIZABLE|SNAPSHOT|TABLOCK|TABLOCKX|UPDLOCK|XLOCK";

    /** Commas or blanks separate hints. */
    private static final Pattern NEXT_HINT = Pattern.compile(
            "\\G(INDEX\\s*(?:(?:=\\s*)?" + NAMES + "|=\\s*" + NAME + ")"
                    + "|FORCESEEK\\s*\\(\\s*" + NAME + "\\s*" + NAMES + "\\s*\\)"
                    + "|SPATIAL_WINDOW_MAX_CELLS\\s*=\\s*\\d++"
                    + "|(?:" + KEYWORDS + ")\\b)\\s*(?:,\\s*)?",
            Pattern.CASE_INSENSITIVE);

    private static final Set<String> DIRTY_READS = Set.of("NOLOCK", "READUNCOMMITTED");

    private static final Set<String> BULK_IMPORT_ONLY =
            Set.of("IGNORE_CONSTRAINTS", "IGNORE_TRIGGERS", "KEEPDEFAULTS", "KEEPIDENTITY");

    private static final Set<String> FOR_INSERTS = Set.of(
            "HOLDLOCK",
            "NOWAIT",
            "PAGLOCK",
            "READCOMMITTED",
            "REPEATABLEREAD",
            "ROWLOCK",
            "SERIALIZABLE",
            "SNAPSHOT",
            "TABLOCK",
            "TABLOCKX",
            "UPDLOCK",
            "XLOCK");

    private final List<String> hints;

    private TableHints(List<String> hints) {
        this.hints = List.copyOf(hints);
    }

    /** The hints for a table that is imported. */
    public static TableHints forReading(String text) {
        TableHints parsed = parse(text);
        if (parsed.hints.stream().anyMatch("READPAST"::equalsIgnoreCase)) {
            throw refusal(
                    "READPAST would leave out the rows that are locked at that moment, and nothing could tell which"
                            + " they were. Remove it");
        }
        return parsed;
    }

    /** The hints for a table that is exported to. */
    public static TableHints forInserting(String text) {
        TableHints parsed = parse(text);
        for (String hint : parsed.hints) {
            if (!FOR_INSERTS.contains(upperCase(hint))) {
                throw refusal(hint + " cannot be given for a table that rows are inserted into");
            }
        }
        return parsed;
    }

    private static TableHints parse(String text) {
        String stripped = text.strip();
        List<String> hints = new ArrayList<>();
        Matcher next = NEXT_HINT.matcher(stripped);
        int end = 0;
        while (next.find()) {
            String hint = next.group(1);
            if (BULK_IMPORT_ONLY.contains(upperCase(hint))) {
                throw refusal(hint + " is only for OPENROWSET(BULK), which Ladle does not use");
            }
            hints.add(hint);
            end = next.end();
        }
        if (hints.isEmpty() || end < stripped.length()) {
            throw refusal("cannot read a table hint at '" + stripped.substring(end)
                    + "'. Write hints such as NOLOCK or INDEX(name), with commas between them");
        }
        return new TableHints(hints);
    }

    /** The hint that reads rows which are not committed, if there is one. */
    public Optional<String> dirtyRead() {
        return hints.stream()
                .map(TableHints::upperCase)
                .filter(DIRTY_READS::contains)
                .findFirst();
    }

    /** What follows the table's name. */
    String clause() {
        return " WITH (" + String.join(", ", hints) + ")";
    }

    private static String upperCase(String hint) {
        return hint.toUpperCase(Locale.ROOT);
    }

    private static TransferException refusal(String reason) {
        return new TransferException(TransferOption.TABLE_HINTS + ": " + reason + ".");
    }
}

package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stops at a file whose quotes have two readings, where no flag says which is meant. Hive and Sqoop write a quote as
 * ordinary text, and spreadsheets enclose fields with it. Commas are read as CSV and other delimiters as Hive's text, so
 * this looks for the signs of the other kind of writer.
 */
final class AmbiguousQuoteCheck {
    private static final String REMEDY =
            " If quotes enclose fields, as in CSV, add " + TransferOption.INPUT_OPTIONALLY_ENCLOSED_BY + " '\"'."
                    + " If they are ordinary text, as in Hive's and Sqoop's files, add "
                    + TransferOption.INPUT_ENCLOSED_BY + " '\\000'. On an import,"
                    + " these flags lack the 'input-'.";

    private static final String SPREADSHEET_DELIMITERS = ";\t|";
    private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");

    private final DelimitedTextTokenizer scanner;
    private final DelimiterBytes marks;
    private final List<Column> all;
    private final List<Column> fields;

    /** Hive and Sqoop write no header. */
    private final boolean hasHeader;

    private final boolean[] seenBare;
    private final @Nullable String[] firstNeedlessQuotes;
    private @Nullable String doubt;
    private boolean settled;

    /**
     * @param all the columns of a whole record
     * @param fields the column of each field that this file's records have
     */
    AmbiguousQuoteCheck(DelimitedTextTokenizer scanner, List<Column> all, List<Column> fields, boolean hasHeader) {
        this.scanner = scanner;
        this.marks = scanner.marks;
        this.all = all;
        this.fields = fields;
        this.hasHeader = hasHeader;
        seenBare = new boolean[fields.size()];
        firstNeedlessQuotes = new String[fields.size()];
        TextDialect dialect = marks.dialect;
        settled = dialect.quoting() != TextDialect.Quoting.UNSTATED
                || dialect.escape().isPresent()
                || !(dialect.csv() || SPREADSHEET_DELIMITERS.indexOf(dialect.fieldDelimiter()) >= 0);
    }

    /** Looks at the scanner's record, which has the right number of fields. */
    void examine() {
        for (int field = 0; field < fields.size() && !settled; field++) {
            if (!marks.dialect.csv()) {
                refuseEnclosed(field);
            } else if (scanner.quoted(field)) {
                examineQuoted(field);
            } else if (!seenBare[field] && !scanner.empty(field)) {
                seenBare[field] = !isNull(scanner.text(field), fields.get(field));
            }
        }
    }

    /** Reports an ambiguity at the end of the file, if no record has shown which reading is meant. */
    void finish() {
        for (int field = 0; field < fields.size() && doubt == null; field++) {
            if (seenBare[field] && firstNeedlessQuotes[field] != null) {
                doubt = firstNeedlessQuotes[field] + ", column "
                        + fields.get(field).name()
                        + ": the value stands in quotes that it does not need, and other values of the column do not.";
            }
        }
        if (doubt != null && !settled) {
            throw new TransferException(doubt + REMEDY);
        }
    }

    private void examineQuoted(int field) {
        Column column = fields.get(field);
        boolean text = column.kind() == Kind.STRING;
        scanner.select(field);
        boolean splits = scanner.longFields().holdsSeparator(field);
        boolean holdsQuote = false;
        for (int at = scanner.valueStart(); at < scanner.valueEnd(); at++) {
            byte character = scanner.value()[at];
            splits |= character == ',' || DelimiterBytes.isLineBreak(character);
            holdsQuote |= character == '"';
        }
        if (splits) {
            examineLines();
        } else if (!text || holdsQuote) {
            settled = true;
        } else if (!hasHeader && firstNeedlessQuotes[field] == null) {
            // CSV writers enclose these values to tell them from NULL, or to keep their spaces.
            String value = scanner.text(field);
            if (!value.isEmpty()
                    && value.equals(value.strip())
                    && !isNull(value, column)
                    && !value.equals(column.name())) {
                firstNeedlessQuotes[field] = scanner.place();
            }
        }
    }

    /** A quote that opens in one row and another that closes in a later one would make one row of all between them. */
    private void examineLines() {
        ByteBuilder record = new ByteBuilder();
        scanner.copyRecord(record);
        String[] lines = LINE_BREAK.split(record.toString(), -1);
        String last = lines[lines.length - 1];
        Optional<String> start = scanner.longFields().recordStart();
        boolean firstFits = start.map(this::mayStartWithRow).orElseGet(() -> isRowWithoutQuoting(lines[0]));
        // The placeholder of a long field decodes as U+FFFD. Such a line is incomplete, so it may still be a row.
        boolean lastFits = (start.isPresent() && last.contains("\uFFFD")) || isRowWithoutQuoting(last);
        if (!firstFits || !lastFits) {
            settled = true;
        } else if (doubt == null) {
            int count = lines.length + scanner.longFields().lines();
            doubt = scanner.place() + ": quotes "
                    + (count > 1 ? "join " + count + " lines into one record" : "join fields into one")
                    + ", but the file also fits its columns if they are ordinary text.";
        }
    }

    /** If the text ends within its first line, only too many fields show that this line is no row. */
    private boolean mayStartWithRow(String text) {
        String[] lines = LINE_BREAK.split(text, 2);
        return lines.length > 1 ? isRowWithoutQuoting(lines[0]) : text.split(",", all.size() + 1).length <= all.size();
    }

    private boolean isRowWithoutQuoting(String line) {
        String[] values = line.split(",", -1);
        List<Column> columns = values.length == fields.size() ? fields : all;
        return values.length == columns.size()
                && IntStream.range(0, values.length).allMatch(i -> {
                    byte[] value = values[i].getBytes(StandardCharsets.UTF_8);
                    return isNull(values[i], columns.get(i))
                            || ValueParser.accepts(columns.get(i), value, 0, value.length);
                });
    }

    /** A value in Hive's text seldom has quotes around it and doubled ones inside. */
    private void refuseEnclosed(int field) {
        scanner.select(field);
        byte[] value = scanner.value();
        int first = scanner.valueStart();
        int last = scanner.valueEnd() - 1;
        if (last <= first || value[first] != '"' || value[last] != '"') {
            return;
        }
        String inside = new String(value, first + 1, last - first - 1, StandardCharsets.UTF_8);
        boolean enclosed = !inside.replace("\"\"", "").contains("\"");
        if (enclosed && (hasHeader || inside.contains("\"") || fields.get(field).kind() != Kind.STRING)) {
            throw new TransferException(
                    scanner.place() + ", column " + fields.get(field).name()
                            + ": the value stands in quotes, as a spreadsheet would save it." + REMEDY);
        }
    }

    private boolean isNull(String value, Column column) {
        return value.equals(marks.nullMarker(column)) || value.equals("\\N");
    }
}

package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.ValueException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Looks for the cause of a bad record in the way that the whole file was saved. It may read further
 * records, so the scanner cannot be used afterwards. */
final class BadRecordDiagnosis {
    /** How far down a header is looked for below a title. */
    static final int TITLE_LINES = 10;

    static final String TITLE_REMEDY = "Remove what stands above the column names or the first row.";

    private static final int EXAMINED_BYTES = 64 * 1024;
    private static final String USUAL_SEPARATORS = ",;\t|\001";
    private static final Pattern ANY_SEPARATOR = Pattern.compile("[,;|~^\\p{Cntrl}]");
    private static final Pattern JSON =
            Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:|\\s*(\\[\\s*\\{?|\\{)\\s*$");
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*<(\\?xml|!doctype|html)");

    private final DelimitedTextTokenizer scanner;
    private final DelimiterBytes marks;
    private final HeaderLineDetector header;
    private final int expected;
    private final boolean firstRecord;
    private final String place;
    private final ByteBuilder record = new ByteBuilder();

    BadRecordDiagnosis(DelimitedTextTokenizer scanner, HeaderLineDetector header, int expected, boolean firstRecord) {
        this.scanner = scanner;
        this.marks = scanner.marks;
        this.header = header;
        this.expected = expected;
        this.firstRecord = firstRecord;
        this.place = scanner.place();
        scanner.copyRecordStart(record, EXAMINED_BYTES);
    }

    TransferException wrongCount() {
        int found = scanner.count();
        String problem = place + ": the record " + Utf8.shown(record.array(), 0, record.length()) + " has "
                + fields(found) + " where " + expected + " are expected (" + header + "). ";
        String usual = found > expected
                ? "Enclose values that hold the delimiter, or name the file's columns with " + TransferOption.COLUMNS
                        + "."
                : "If the file has fewer columns, name them with " + TransferOption.COLUMNS + ".";
        if (found > expected && record.toString().matches("(?s).*\\d,\\d.*")) {
            usual += " A decimal comma or a thousands separator splits a number in two.";
        }
        if (found < expected && marks.dialect.csv() && record.toString().contains("\"")) {
            usual += " If quotes are ordinary text in this file, add " + TransferOption.INPUT_ENCLOSED_BY + " '\\000'.";
        } else if (marks.quote.length == 0 && record.toString().contains("\"")) {
            usual += " If quotes enclose fields in this file, add " + TransferOption.INPUT_OPTIONALLY_ENCLOSED_BY
                    + " '\"'.";
        }
        return new TransferException(problem
                + encoding()
                        .or(this::notation)
                        .or(this::separator)
                        .or(this::heading)
                        .orElse(usual));
    }

    TransferException strayQuote(StrayQuoteException problem) {
        return notation()
                .map(cause -> new TransferException(place + ": " + cause, problem))
                .orElse(problem);
    }

    /** The first record had too few fields, and this one has yet another number. */
    TransferException unlikeFirstRecord(long firstLine, int firstCount) {
        return new TransferException(place + ": the record has " + fields(scanner.count()) + ", and that in line "
                + firstLine + " has " + firstCount + " where " + expected + " are expected (" + header + "). "
                + (firstCount == 1
                        ? "That line looks like a title row. " + TITLE_REMEDY
                        : "A file may lack its last columns only in all of its records."));
    }

    /** Whether a record seems to be short only because it has another separator, or is no delimited text. */
    boolean suggestsOtherLayout() {
        return notation().or(this::separator).isPresent()
                || (scanner.count() == 1
                        && !scanner.quoted(0)
                        && ANY_SEPARATOR.matcher(record.toString()).find());
    }

    TransferException badValue(ValueException problem) {
        String cause = encoding()
                .or(this::notation)
                .or(this::unsplit)
                .or(this::heading)
                .map(text -> " " + text)
                .orElse("");
        return new TransferException(place + ", " + problem.getMessage() + cause, problem);
    }

    private Optional<String> encoding() {
        boolean nul = marks.field[0] != 0 && record.toString().indexOf(0) >= 0;
        return nul || !Utf8.valid(record.array(), 0, record.length())
                ? Optional.of("The file is in another encoding than UTF-8, such as UTF-16 or Windows-1252, or is no"
                        + " text at all. Save it as UTF-8 text.")
                : Optional.empty();
    }

    private static String fields(int count) {
        return count + (count == 1 ? " field" : " fields");
    }

    private Optional<String> notation() {
        String line = record.toString();
        if (JSON.matcher(line).lookingAt()) {
            return Optional.of("The file is JSON, which Ladle does not read. Save it as delimited text.");
        }
        return MARKUP.matcher(line).lookingAt()
                ? Optional.of("The file is XML or HTML, which Ladle does not read. Save it as delimited text.")
                : Optional.empty();
    }

    private Optional<String> unsplit() {
        return scanner.count() < expected ? separator() : Optional.empty();
    }

    private Optional<String> separator() {
        String line = record.toString();
        if (firstRecord && line.matches("(?i)sep=.")) {
            return Optional.of("Remove this line, and " + nameSeparator(line.charAt(line.length() - 1)));
        }
        String outsideQuotes = line.replaceAll("\"[^\"]*\"", "");
        return USUAL_SEPARATORS
                .chars()
                .filter(separator -> separator != marks.dialect.fieldDelimiter() && expected > 1)
                .filter(separator ->
                        outsideQuotes.chars().filter(c -> c == separator).count() == expected - 1)
                .mapToObj(separator -> "The file seems to have another separator: " + nameSeparator((char) separator))
                .findFirst();
    }

    private static String nameSeparator(char separator) {
        return "add " + TransferOption.INPUT_FIELDS_TERMINATED_BY + " '" + Utf8.visible(separator) + "'.";
    }

    private Optional<String> heading() {
        List<String> fields = scanner.texts();
        if (header.match(fields).isPresent()) {
            return Optional.of("The line repeats the column names, which only the first line may hold.");
        }
        if (!firstRecord) {
            return Optional.empty();
        }
        if (header.resembles(fields)) {
            return Optional.of("The line looks like a header, but a header must name just these columns: " + header
                    + ". Mend or remove it, or choose the columns with " + TransferOption.COLUMNS + ".");
        }
        boolean lone = expected > 1 && fields.size() == 1;
        if (belowTitle(lone)) {
            return Optional.of("The line looks like a title row. " + TITLE_REMEDY);
        }
        return fields.stream().anyMatch(field -> field.chars().anyMatch(Character::isDigit))
                ? Optional.empty()
                : Optional.of("If the line is a header, remove it or let it name the columns: " + header + ".");
    }

    private boolean belowTitle(boolean lone) {
        try {
            for (int i = 0; i < TITLE_LINES && scanner.next(); i++) {
                if (header.match(scanner.texts()).isPresent() || (lone && scanner.count() == expected)) {
                    return true;
                }
            }
            return false;
        } catch (TransferException laterFault) {
            return false;
        }
    }
}

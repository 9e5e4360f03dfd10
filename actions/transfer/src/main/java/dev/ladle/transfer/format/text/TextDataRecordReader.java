package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.PartitionValue;
import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The records of a text file that hold rows: without header and blank lines, and each with the right number of fields.
 * In a file that is as an import wrote it, every record is a row.
 */
final class TextDataRecordReader {
    /** The field of a column whose value is in a directory's name. */
    static final int NOT_IN_FILE = -1;

    /** The field of a trailing column that all of the file's records lack. */
    static final int MISSING = -2;

    private final DelimitedTextTokenizer scanner;

    private final InputFile file;
    private final List<Column> columns;
    private final Consumer<String> notices;
    private final boolean decodes;
    private final int[] fields;

    private List<Column> inFile;
    private List<Column> missing = List.of();
    private @Nullable AmbiguousQuoteCheck quotes;
    private long firstLine;
    private boolean wholeInput;
    private HeaderLineDetector header;
    private List<String> headerLine = List.of();
    private int width;
    private boolean onlyTitlesSoFar;
    private long rows;
    private long blankLines;
    private long emptyRows;

    /**
     * @param decodes whether the records are read as rows, and not copied. Then a line of column names is skipped even
     *     where it could be a row, and records may lack trailing columns.
     */
    TextDataRecordReader(
            DelimitedTextTokenizer scanner,
            InputFile file,
            List<Column> columns,
            boolean decodes,
            Consumer<String> notices) {
        this.scanner = scanner;

        this.file = file;
        this.columns = columns;
        this.notices = notices;
        this.decodes = decodes;
        fields = IntStream.range(0, columns.size()).toArray();
        inFile = columns;
        header = new HeaderLineDetector(columns);
        onlyTitlesSoFar = !file.imported();
    }

    /** Moves the scanner to the next row. */
    boolean next() {
        while (scan()) {
            if (!file.imported() && skipsFiller()) {
                continue;
            }
            if (width == 0 ? !readFirstRecord() : !repeatsHeader()) {
                checkRow();
                rows++;
                return true;
            }
        }
        if (quotes != null) {
            quotes.finish();
        }
        if (wholeInput && rows == 1 && !missing.isEmpty() && headerLine.isEmpty() && !file.imported()) {
            throw new TransferException(file.location() + ":" + firstLine + ": the only record has no field for "
                    + new HeaderLineDetector(missing)
                    + ", and may have been cut short. If it is whole, name its columns with"
                    + " " + TransferOption.COLUMNS + ".");
        }
        reportSkips();
        return false;
    }

    void markAsWholeInput() {
        wholeInput = true;
    }

    /** Which field holds a column, or {@link #NOT_IN_FILE}, or {@link #MISSING}. */
    int fieldOf(int column) {
        return fields[column];
    }

    TransferException explain(ValueException problem) {
        return diagnosis(rows == 1).badValue(problem);
    }

    private boolean scan() {
        try {
            return scanner.next();
        } catch (StrayQuoteException e) {
            throw rows == 0 ? diagnosis(true).strayQuote(e) : e;
        }
    }

    /** Returns true if the record is one that an editor or a spreadsheet has added, and notes that it was skipped. */
    private boolean skipsFiller() {
        if (isBlank()) {
            blankLines++;
        } else if (isEmptyRow()) {
            emptyRows++;
        } else if (namesDelimiter()) {
            notices.accept(scanner.place() + ": skipped the line that names the separator.");
        } else {
            return false;
        }
        return true;
    }

    private boolean isBlank() {
        return scanner.count() == 1
                && !scanner.quoted(0)
                && (width == 0 ? withoutPartition() : inFile).size() > 1
                && scanner.text(0).isBlank()
                && scanner.valueEnd() - scanner.valueStart() <= HeaderLineDetector.LONGEST_NAME;
    }

    /**
     * A spreadsheet saves an empty row as delimiters alone. An import writes such a line only if the NULL marker is empty
     * or all columns are text, and it never writes a header.
     */
    private boolean isEmptyRow() {
        if (scanner.count() == 1 || scanner.count() > scanner.visibleCount()) {
            return false;
        }
        for (int field = 0; field < scanner.count(); field++) {
            if (!scanner.empty(field)) {
                return false;
            }
        }
        return !scanner.marks.dialect.nullNonString().isEmpty()
                && (!headerLine.isEmpty()
                        || inFile.stream()
                                .anyMatch(column -> column.kind() != Kind.STRING && column.kind() != Kind.BINARY));
    }

    /** A spreadsheet may open a file with {@code sep=,}. */
    private boolean namesDelimiter() {
        return scanner.line() == 1
                && scanner.count() == 2
                && withoutPartition().size() > 2
                && scanner.texts().equals(List.of("sep="));
    }

    /** Learns from the first record which columns the file has, and in which order. Returns true if it was a header. */
    private boolean readFirstRecord() {
        firstLine = scanner.line();
        boolean partitioned = scanner.count() <= withoutPartition().size();
        List<Column> whole = partitioned ? withoutPartition() : columns;
        inFile = whole;
        header = new HeaderLineDetector(inFile);
        if (mayLackTrailingColumns()) {
            missing = whole.subList(scanner.count(), whole.size());
            inFile = whole.subList(0, scanner.count());
            header = new HeaderLineDetector(inFile);
        }
        // Some programs end every line with a delimiter, and a spreadsheet pads lines to its widest.
        width = Math.max(scanner.visibleCount(), inFile.size());
        Optional<List<Integer>> named =
                header.match(scanner.texts()).filter(positions -> !file.imported() && !isDataDespiteNames());
        int next = 0;
        for (int i = 0; i < fields.length; i++) {
            if (partitioned && PartitionValue.covers(file, columns.get(i))) {
                fields[i] = NOT_IN_FILE;
            } else if (next == inFile.size()) {
                fields[i] = MISSING;
            } else {
                fields[i] = named.isPresent() ? named.get().get(next) : next;
                next++;
            }
        }
        if (!file.imported()) {
            List<Column> byField = IntStream.range(0, inFile.size())
                    .mapToObj(
                            field -> inFile.get(named.isPresent() ? named.get().indexOf(field) : field))
                    .toList();
            quotes = new AmbiguousQuoteCheck(scanner, whole, byField, named.isPresent());
        }
        if (named.isPresent()) {
            headerLine = scanner.texts();
            boolean reordered =
                    !named.get().equals(named.get().stream().sorted().toList());
            notices.accept(scanner.place() + ": skipped the line of column names"
                    + (reordered ? ", and read the fields in its order." : "."));
            followSpacing();
        }
        return named.isPresent();
    }

    /**
     * Whether the first record may be from before the table gained its last columns. A record is also short if it was cut
     * off, or if it is a header of other columns.
     */
    private boolean mayLackTrailingColumns() {
        int count = scanner.count();
        if (!decodes || count >= inFile.size() || !inFile.stream().skip(count).allMatch(Column::nullable)) {
            return false;
        }
        List<String> texts = scanner.texts();
        return file.imported()
                || (scanner.terminated()
                        && (!header.namesAny(texts)
                                || new HeaderLineDetector(inFile.subList(0, count))
                                        .match(texts)
                                        .isPresent()));
    }

    /** No column's name starts with a space, so a header such as {@code id, name} shows how the file is laid out. */
    private void followSpacing() {
        if (headerLine.size() > 1 && headerLine.stream().skip(1).allMatch(name -> name.startsWith(" "))) {
            scanner.skipSpaceAfterDelimiters();
            headerLine = headerLine.stream().map(String::stripLeading).toList();
            notices.accept(scanner.place() + ": took a space after each delimiter, as in this line, for layout.");
        }
    }

    /** If an import's first row equals the column names, it encloses just the first field, to show that it is data. */
    private boolean isDataDespiteNames() {
        if (!couldBeRow()) {
            return false;
        }
        if (!decodes) {
            return true;
        }
        DelimitedFieldEscaper printer = new DelimitedFieldEscaper(scanner.marks);
        for (int field = 1; field < inFile.size(); field++) {
            scanner.select(field);
            if (scanner.quoted(field)
                    && !printer.needsQuotes(scanner.value(), scanner.valueStart(), scanner.valueEnd())) {
                return false;
            }
        }
        return printer.canForceQuotes() && scanner.quoted(0);
    }

    private boolean couldBeRow() {
        for (int field = 0; field < inFile.size(); field++) {
            scanner.select(field);
            if (!ValueParser.accepts(inFile.get(field), scanner.value(), scanner.valueStart(), scanner.valueEnd())) {
                return false;
            }
        }
        return true;
    }

    /** Files that were joined end to end bring their headers along. */
    private boolean repeatsHeader() {
        if (headerLine.size() < 2
                || !scanner.text(0).equals(headerLine.get(0))
                || !scanner.texts().equals(headerLine)) {
            return false;
        }
        notices.accept(scanner.place() + ": skipped a repetition of the column names.");
        return true;
    }

    private void checkRow() {
        int count = scanner.count();
        boolean fits = count == inFile.size() || count == width;
        for (int field = inFile.size(); fits && field < count; field++) {
            fits = scanner.empty(field);
        }
        if (!missing.isEmpty() && !file.imported()) {
            checkShortRow(fits);
        } else if (!fits) {
            throw diagnosis(rows == 0).wrongCount();
        }
        if (quotes != null) {
            quotes.examine();
        }
        if (onlyTitlesSoFar) {
            refuseTitle();
        }
    }

    /** Under the wrong delimiter a whole line is one field, which a text column would take without complaint. */
    private void checkShortRow(boolean fits) {
        if (!fits) {
            throw diagnosis(false).unlikeFirstRecord(firstLine, inFile.size());
        }
        if (inFile.get(0).kind() == Kind.STRING && (rows == 0 || inFile.size() == 1)) {
            BadRecordDiagnosis diagnosis = diagnosis(rows == 0);
            if (diagnosis.suggestsOtherLayout()) {
                throw diagnosis.wrongCount();
            }
        }
    }

    /** If all columns are text, a title padded with delimiters looks like a row. Only a later header reveals it. */
    private void refuseTitle() {
        List<String> texts = scanner.texts();
        if (rows > 0 && decodes && header.match(texts).isPresent()) {
            throw new TransferException(
                    scanner.place() + ": the column names stand below a title row. " + BadRecordDiagnosis.TITLE_REMEDY);
        }
        onlyTitlesSoFar =
                texts.size() <= 1 && inFile.size() > 1 && headerLine.isEmpty() && rows < BadRecordDiagnosis.TITLE_LINES;
    }

    private List<Column> withoutPartition() {
        return columns.stream()
                .filter(column -> !PartitionValue.covers(file, column))
                .toList();
    }

    private BadRecordDiagnosis diagnosis(boolean firstRow) {
        HeaderLineDetector whole = missing.isEmpty() ? header : new HeaderLineDetector(withoutPartition());
        return new BadRecordDiagnosis(scanner, whole, inFile.size() + missing.size(), firstRow && headerLine.isEmpty());
    }

    private void reportSkips() {
        if (!missing.isEmpty()) {
            notices.accept(file.location() + " has no field for " + new HeaderLineDetector(missing)
                    + ". Its rows have NULL there.");
            missing = List.of();
        }
        if (blankLines > 0) {
            notices.accept(file.location() + ": skipped " + blank(blankLines) + ".");
        }
        if (emptyRows > 0) {
            notices.accept(file.location() + ": skipped " + blank(emptyRows)
                    + " of nothing but delimiters. To load such lines as rows, add "
                    + TransferOption.INPUT_NULL_NON_STRING + " ''.");
        }
        blankLines = 0;
        emptyRows = 0;
    }

    private static String blank(long count) {
        return count + (count == 1 ? " blank line" : " blank lines");
    }
}

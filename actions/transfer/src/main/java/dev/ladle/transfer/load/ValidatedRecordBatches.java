package dev.ladle.transfer.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.InvalidValueExportSupport;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.ValueCheck;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reading of a load's input, in batches, with every value checked against its column. */
final class ValidatedRecordBatches implements Closeable {
    /** Drivers hold a batch in memory, several times over. */
    private static final int BATCH_BYTES = 8 << 20;

    /** No database's limit on a statement is near this. */
    private static final int SHORT_RECORD = 256 << 10;

    private static final int LONGEST_SHOWN = 80;

    private final RowReader reader;
    private final Database database;
    private final List<ColumnType> types;
    private final ValueCheck[] checks;
    private final boolean[] refusesNull;
    private final Set<Integer> keyColumns;
    private final InvalidValueExportSupport lenientValues;
    private final boolean rounds;
    private final Row row;
    private boolean ahead;
    private boolean ended;
    private long taken;
    private long takenBeforeBatch;
    private int leftInBatch;
    private long bytesInBatch;
    private boolean streams;
    private long longest;
    private String placeOfLongest = "";

    ValidatedRecordBatches(
            RowReader reader,
            Database database,
            ColumnMapping mapping,
            Set<String> refusingNull,
            InvalidValueExportSupport lenientValues,
            boolean rounds) {
        this.lenientValues = lenientValues;
        this.rounds = rounds;
        this.reader = reader;
        this.database = database;
        types = mapping.types();
        checks = IntStream.range(0, types.size()).mapToObj(mapping::check).toArray(ValueCheck[]::new);
        refusesNull = new boolean[types.size()];
        for (int column = 0; column < refusesNull.length; column++) {
            refusesNull[column] = refusingNull.contains(types.get(column).name());
        }
        keyColumns = mapping.matching().stream()
                .flatMap(matching -> matching.keys().stream())
                .flatMap(List::stream)
                .collect(Collectors.toSet());
        row = Row.streaming(types.size());
    }

    /** Whether there is another record. If so, {@link #place} is that record's. */
    boolean hasMore() throws IOException {
        if (!ahead && !ended) {
            ahead = reader.next(row);
            ended = !ahead;
        }
        return ahead;
    }

    /** Whether the record that {@link #hasMore} found needs a statement of its own, because the usual loader cannot take it. */
    boolean goesAlone(boolean takesLargeValues) {
        return lenientValues.needsLeniency(row) || (row.holdsLargeValues() && !takesLargeValues);
    }

    /** The next records, up to so many. They end before one that {@link #goesAlone}. */
    Loader.Records batch(int size, boolean takesLargeValues) throws SQLException {
        streams = takesLargeValues;
        longest = 0;
        database.checkNotCancelled();
        takenBeforeBatch = taken;
        leftInBatch = size;
        bytesInBatch = 0;
        return this::next;
    }

    long taken() {
        return taken;
    }

    String place() {
        return reader.place();
    }

    /** The bytes in the longest record of the batch; 0 if all are short. */
    long longest() {
        return longest;
    }

    String placeOfLongest() {
        return placeOfLongest;
    }

    /** The values of the last record taken, for a message. */
    String shownRecord() {
        return IntStream.range(0, Math.min(types.size(), 12))
                        .mapToObj(column -> types.get(column).name() + " = " + shown(types.get(column), row, column))
                        .collect(Collectors.joining(", "))
                + (types.size() > 12 ? ", ..." : "");
    }

    static String shown(ColumnType type, Row row, int column) {
        if (row.isNull(column)) {
            return "NULL";
        }
        int from = row.offset(column);
        int to = from + Math.min(row.length(column), 4 * LONGEST_SHOWN + 1);
        String text = type.kind() == Kind.BINARY
                ? HexFormat.of().formatHex(row.bytes(), from, to)
                : new String(row.bytes(), from, to - from, UTF_8);
        String start = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
        return "'" + start.replaceAll("\\p{Cntrl}", "\uFFFD") + "'";
    }

    private @Nullable Row next() throws IOException {
        if (leftInBatch == 0
                || bytesInBatch >= BATCH_BYTES
                || !hasMore()
                || (taken > takenBeforeBatch && goesAlone(streams))) {
            return null;
        }
        ahead = false;
        taken++;
        leftInBatch--;
        long before = bytesInBatch;
        for (int column = 0; column < checks.length; column++) {
            check(column);
        }
        if (bytesInBatch - before > Math.max(longest, SHORT_RECORD)) {
            longest = bytesInBatch - before;
            placeOfLongest = place();
        }
        if (row.holdsLargeValues()) {
            leftInBatch = 0;
        }
        return row;
    }

    private void check(int column) {
        if (row.isNull(column)) {
            if (refusesNull[column]) {
                throw new ValueException(types.get(column).column(), "it cannot be NULL.");
            }
            return;
        }
        LargeValue large = row.large(column);
        if (large != null && checks[column].equals(ValueCheck.NONE)) {
            bytesInBatch += large.length();
            return;
        }
        row.load(column);
        int start = row.offset(column);
        int length = row.length(column);
        bytesInBatch += length;
        Optional<String> problem = checks[column].problem(row.bytes(), start, start + length);
        if (problem.isEmpty() || lenientValues.needsLeniency(row, column)) {
            return;
        }
        ColumnType type = types.get(column);
        Optional<String> rounded =
                type.kind() == Kind.BINARY ? Optional.empty() : checks[column].rounded(row.text(column));
        if (keyColumns.contains(column) && rounded.isPresent() && isInexact(column, rounded.get())) {
            throw new ValueException(
                    type.column(),
                    shown(type, row, column) + " " + problem.get() + ". The column is part of a key by which records"
                            + " find their rows, and the value would not equal the one that the database stores."
                            + " Round it in the input, or give the column more digits.");
        }
        if (!rounds || rounded.isEmpty()) {
            throw new ValueException(
                    type.column(),
                    shown(type, row, column) + " " + problem.get() + "."
                            + (rounded.isEmpty()
                                    ? ""
                                    : " To have it rounded, as it was under Sqoop, add " + TransferOption.SQOOP_TYPES
                                            + ", or set" + " ladle.types=sqoop for all jobs."));
        }
        row.replace(column, rounded.get());
    }

    /** Whether the database would still have to round the value. */
    private boolean isInexact(int column, String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return checks[column].problem(bytes, 0, bytes.length).isPresent();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}

package dev.ladle.iceberg.merge;

import dev.ladle.iceberg.read.TableFileReader;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.merge.SupersededRowFinder;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a new row with the same key replaces. It reads only the key's columns, of the files that can hold one. */
public final class KeyMatcher {
    /** Engines agree on the order of these types, which they do not for UUIDs and floating-point numbers. */
    private static final Set<Type.TypeID> ORDERED = Set.of(
            Type.TypeID.INTEGER,
            Type.TypeID.LONG,
            Type.TypeID.DECIMAL,
            Type.TypeID.STRING,
            Type.TypeID.DATE,
            Type.TypeID.TIMESTAMP);

    /** Iceberg skips no row group by a longer list of values. */
    private static final int MOST_LISTED_KEYS = 200;

    /** With fewer rows than this for each change, reading the changed keys twice would cost more than it could spare. */
    private static final int ROWS_FOR_A_CHANGE = 2;

    private static final int WARM_UP_ROWS = 200_000;

    private final TableFileReader reader;
    private final Schema key;
    private final List<FileScanTask> deletedKeys;
    private final TransferContext context;

    /** @param deletedKeys files of further keys, whose older rows go although no new row replaces them */
    public KeyMatcher(Table table, List<Integer> keyIds, List<DataFile> deletedKeys, TransferContext context) {
        this.reader = new TableFileReader(table);
        this.key = new Schema(keyIds.stream().map(table.schema()::findField).toList());
        this.deletedKeys = deletedKeys.stream()
                .map(file -> reader.uncommitted(file, PartitionSpec.unpartitioned()))
                .toList();
        this.context = context;
    }

    /** Rows of one file, by their positions. */
    public record MatchedRows(FileScanTask file, long count, LongPredicate positions) {}

    /**
     * Where older rows with the changed keys can be.
     *
     * @param condition on the key's first column
     */
    public record Candidates(List<FileScanTask> files, Expression condition) {
        static Candidates whole(List<FileScanTask> files) {
            return new Candidates(files, Expressions.alwaysTrue());
        }
    }

    /** The table's files whose bounds for the key's first column take in a new or a deleted key. */
    public Candidates candidates(List<DataFile> added) throws IOException {
        Types.NestedField first = key.columns().get(0);
        List<FileScanTask> changed = Stream.concat(
                        deletedKeys.stream(), added.stream().map(reader::uncommitted))
                .toList();
        List<FileScanTask> files = changed.isEmpty() ? List.of() : reader.files(List.of(first.name()));
        if (files.isEmpty() || !ORDERED.contains(first.type().typeId())) {
            return Candidates.whole(files);
        }
        Comparator<Object> order = Comparators.forType(first.type().asPrimitiveType());
        long changes = rowsOf(changed);
        if (changes > MOST_LISTED_KEYS
                && changes * ROWS_FOR_A_CHANGE >= rowsOf(files)
                && changed.stream().allMatch(this::hasNoNullKey)) {
            return Candidates.whole(files.stream()
                    .filter(file -> changed.stream()
                            .anyMatch(other -> !precedes(file, other, order) && !precedes(other, file, order)))
                    .toList());
        }
        NavigableSet<Object> lowerBounds = new TreeSet<>(order);
        files.forEach(file -> bound(file.file().lowerBounds()).ifPresent(lowerBounds::add));
        // For each lower bound, the least new key from there up to the next one.
        NavigableMap<Object, Object> least = new TreeMap<>(order);
        NavigableSet<Object> listed = new TreeSet<>(order);
        InternalRecordWrapper internal = new InternalRecordWrapper(key.asStruct());
        for (FileScanTask file : changed) {
            try (CloseableIterable<Record> rows = reader.rows(file, key)) {
                for (Record row : rows) {
                    Object value = internal.wrap(row).get(0, Object.class);
                    if (value == null) {
                        return Candidates.whole(files);
                    }
                    list(value, listed, order);
                    Optional.ofNullable(lowerBounds.floor(value))
                            .ifPresent(bound -> least.merge(bound, value, BinaryOperator.minBy(order)));
                }
            }
        }
        Expression condition = listed.size() > MOST_LISTED_KEYS
                ? Expressions.and(
                        Expressions.greaterThanOrEqual(first.name(), listed.first()),
                        Expressions.lessThanOrEqual(first.name(), listed.last()))
                : Expressions.in(first.name(), listed);
        List<FileScanTask> candidates = files.stream()
                .filter(file -> {
                    Optional<Object> lower = bound(file.file().lowerBounds());
                    Optional<Object> upper = bound(file.file().upperBounds());
                    return lower.isEmpty()
                            || upper.isEmpty()
                            || lower.map(least::ceilingEntry)
                                    .filter(next -> order.compare(next.getValue(), upper.get()) <= 0)
                                    .isPresent();
                })
                .toList();
        return new Candidates(candidates, condition);
    }

    private static long rowsOf(List<FileScanTask> files) {
        return files.stream().mapToLong(file -> file.file().recordCount()).sum();
    }

    /** Bounds say nothing of NULL. */
    private boolean hasNoNullKey(FileScanTask file) {
        Map<Integer, Long> nulls = file.file().nullValueCounts();
        return nulls != null && nulls.getOrDefault(key.columns().get(0).fieldId(), 1L) == 0;
    }

    /** Whether the bounds show that all keys of one file are lower than those of another. */
    private boolean precedes(FileScanTask one, FileScanTask other, Comparator<Object> order) {
        Optional<Object> upper = bound(one.file().upperBounds());
        Optional<Object> lower = bound(other.file().lowerBounds());
        return upper.isPresent() && lower.isPresent() && order.compare(upper.get(), lower.get()) < 0;
    }

    /** Once there are too many to list, only the least and the greatest value count. */
    private static void list(Object value, NavigableSet<Object> listed, Comparator<Object> order) {
        if (listed.size() <= MOST_LISTED_KEYS) {
            listed.add(value);
        } else if (order.compare(value, listed.first()) < 0) {
            listed.pollFirst();
            listed.add(value);
        } else if (order.compare(value, listed.last()) > 0) {
            listed.pollLast();
            listed.add(value);
        }
    }

    /** The replaced rows of the new files, among which the last with a key wins, and then those of the older files. */
    public List<MatchedRows> replaced(List<DataFile> added, Candidates older) throws IOException {
        List<FileScanTask> files = Stream.concat(added.stream().map(reader::uncommitted), older.files().stream())
                .toList();
        SupersededRowFinder.RowNumberSet replaced = new SupersededRowFinder.RowNumberSet();
        try (SupersededRowFinder finder =
                new SupersededRowFinder(replaced, Runtime.getRuntime().maxMemory() / 8)) {
            // Deleted keys come first, so that a new row with an equal key stays. Their numbers are no row's.
            long unused = rowsOf(files);
            for (FileScanTask file : deletedKeys) {
                addKeys(file, Expressions.alwaysTrue(), unused, finder::addNewer);
            }
            long start = 0;
            for (int i = 0; i < files.size(); i++) {
                FileScanTask file = files.get(i);
                // A file without bounds may lack the column, whose values then come from its partition or a default.
                boolean skips =
                        i >= added.size() && bound(file.file().lowerBounds()).isPresent();
                addKeys(
                        file,
                        skips ? older.condition() : Expressions.alwaysTrue(),
                        start,
                        i < added.size() ? finder::addNewer : finder::addOlder);
                start += file.file().recordCount();
            }
            finder.finish();
        }
        List<MatchedRows> matches = new ArrayList<>();
        long next = 0;
        for (FileScanTask file : files) {
            long start = next;
            next += file.file().recordCount();
            long count =
                    LongStream.range(start, next).filter(replaced::contains).count();
            if (count > 0) {
                matches.add(new MatchedRows(file, count, position -> replaced.contains(start + position)));
            }
        }
        return matches;
    }

    /** Reads some of the table's keys for nothing, so that the code of a later match has been loaded and compiled. */
    public void warmUp() throws IOException {
        for (FileScanTask file : reader.files(List.of(key.columns().get(0).name())).stream()
                .limit(1)
                .toList()) {
            try (CloseableIterable<Record> rows = reader.rows(file, TableFileReader.withPosition(key))) {
                Iterator<Record> next = rows.iterator();
                for (int row = 0; row < WARM_UP_ROWS && next.hasNext(); row++) {
                    next.next();
                }
            }
        }
    }

    private void addKeys(FileScanTask file, Expression condition, long start, KeyConsumer keys) throws IOException {
        context.cancellation().throwIfRequested();
        int columns = key.columns().size();
        ByteBuilder bytes = new ByteBuilder();
        try (CloseableIterable<Record> rows = reader.rows(file, TableFileReader.withPosition(key), condition)) {
            for (Record row : rows) {
                bytes.clear();
                for (int column = 0; column < columns; column++) {
                    encode(row.get(column), bytes);
                }
                keys.add(bytes, start + row.get(columns, Long.class));
            }
        }
    }

    /** All files are read with the table's present types, so equal values give equal bytes. */
    private static void encode(@Nullable Object value, ByteBuilder out) {
        out.add(value == null ? 0 : 1);
        if (value instanceof Long || value instanceof Integer) {
            out.addBigEndian(((Number) value).longValue(), Long.BYTES);
        } else if (value != null) {
            byte[] bytes = value instanceof ByteBuffer binary
                    ? ByteBuffers.toByteArray(binary)
                    : value instanceof byte[] fixed ? fixed : value.toString().getBytes(StandardCharsets.UTF_8);
            out.addBigEndian(bytes.length, Integer.BYTES);
            out.add(bytes);
        }
    }

    private Optional<Object> bound(@Nullable Map<Integer, ByteBuffer> bounds) {
        Types.NestedField first = key.columns().get(0);
        return Optional.ofNullable(bounds)
                .map(all -> all.get(first.fieldId()))
                .map(bytes -> Conversions.fromByteBuffer(first.type(), bytes));
    }

    private interface KeyConsumer {
        void add(ByteBuilder key, long row) throws IOException;
    }
}

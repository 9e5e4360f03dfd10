package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.EntryStream;
import dev.ladle.transfer.cursor.index.Segment;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.source.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * The lowest and highest rows of a source whose check column is its integer key. The index knows such rows by that key
 * alone, so only this sample shows when the keys have been given out again, as after a TRUNCATE or a restore.
 *
 * @param extent the lowest and highest key; absent if the source had no rows
 * @param ends the keys that were sampled
 * @param rows by key, a short hash of each column
 */
public record KeySample(
        Optional<Segment.Span> extent, Ranges ends, List<String> columns, NavigableMap<Long, String> rows) {
    private static final int KEYS_AT_EACH_END = 32;
    private static final int MOST_COLUMNS = 12;
    private static final int HASH_LENGTH = 4;

    // While the highest key has not fallen, the newest rows count as replaced only if more has changed in them than an
    // ordinary update changes: a few columns of many rows, or more columns of a few.
    private static final int MANY_ROWS = 20;
    private static final int FEW_COLUMNS = 2;

    /** Samples the rows in the given values, unless the source has no such key. */
    static Optional<KeySample> take(IndexedSource indexed, DeliveryIndex index, Ranges covered) throws IOException {
        CheckColumn check = indexed.check();
        RowIdentity identity = indexed.identity();
        if (check.scale() != Scale.INTEGER
                || !identity.isCheckColumn(check)
                || !index.segments().stream().skip(1).allMatch(Segment::distinct)) {
            return Optional.empty();
        }
        Source source = indexed.context().source();
        List<String> columns = source.schema().names().stream()
                .filter(name ->
                        !name.equals(check.name()) && source.column(name).kind() != Kind.BINARY)
                .distinct()
                .limit(MOST_COLUMNS)
                .toList();
        Optional<Segment.Span> extent = extent(indexed, index, covered);
        if (extent.isEmpty()) {
            return Optional.of(new KeySample(extent, Ranges.NONE, columns, new TreeMap<>()));
        }
        if (!Ordinals.isOwnOrdinal(extent.get().least())
                || !Ordinals.isOwnOrdinal(extent.get().greatest())) {
            return Optional.empty();
        }
        Ranges ends = ends(indexed, index, extent.get());
        return Optional.of(new KeySample(extent, ends, columns, read(indexed.context(), ends, columns)));
    }

    /**
     * Fails if the source has given delivered keys to other rows.
     *
     * @param cursor its name
     * @return the sample as it is now, if the source's lowest and highest rows are still there
     */
    Optional<KeySample> check(IndexedSource indexed, String cursor) throws IOException {
        CursorContext context = indexed.context();
        Ranges covered = indexed.cursor().covered();
        Ranges present = extent.map(span -> span(span.least(), span.greatest())).orElse(Ranges.NONE);
        Ranges vacant = covered.minus(present).holdingIntegers();
        String key = indexed.check().name();
        boolean table = !context.source().filtered();
        if (table && indexed.identity().declared() && context.count(vacant) > 0 && indexed.hasDeliveredRows(vacant)) {
            throw startedOver("values of " + key + " that were imported and then deleted are in use again", cursor);
        }
        NavigableMap<Long, String> now = read(context, ends, columns);
        requireNotReplaced(indexed, now, cursor);
        boolean sameExtent = !now.isEmpty() && now.keySet().equals(rows.keySet());
        return sameExtent ? Optional.of(new KeySample(extent, ends, columns, now)) : Optional.empty();
    }

    private void requireNotReplaced(IndexedSource indexed, NavigableMap<Long, String> now, String cursor) {
        CursorContext context = indexed.context();
        Ranges covered = indexed.cursor().covered();
        String key = indexed.check().name();
        List<Long> replaced = now.keySet().stream()
                .filter(rows::containsKey)
                .sorted(Comparator.reverseOrder())
                .takeWhile(each -> !Objects.equals(rows.get(each), now.get(each)))
                .toList();
        if (replaced.isEmpty() || varyingColumns().anyMatch(column -> isKept(column, replaced, now))) {
            return;
        }
        boolean fell = context.count(covered.intersect(Ranges.above(Cut.before(number(rows.lastKey()))))) == 0;
        if (fell) {
            throw startedOver(
                    "its highest " + key + " is below " + rows.lastKey() + ", and lower ones hold other rows now",
                    cursor);
        }
        long columnsChanged = varyingColumns().count();
        boolean telling = replaced.size() >= MANY_ROWS
                ? columnsChanged >= FEW_COLUMNS
                : columnsChanged > FEW_COLUMNS && replaced.size() > 1;
        if (!context.source().filtered() && telling) {
            throw startedOver("the values of " + key + " up to " + replaced.get(0) + " hold other rows now", cursor);
        }
    }

    /** Whether a source has rows with the sampled keys, none of them like the sampled one, as another shard would. */
    boolean isOfAnotherSource(CursorContext context) throws IOException {
        NavigableMap<Long, String> now = read(context, ends, columns);
        List<Long> shared = now.keySet().stream().filter(rows::containsKey).toList();
        return !shared.isEmpty()
                && shared.stream().noneMatch(key -> Objects.equals(rows.get(key), now.get(key)))
                && varyingColumns().noneMatch(column -> isKept(column, shared, now));
    }

    private static TransferException startedOver(String sign, String cursor) {
        return new TransferException("The source seems to have started over, as after a TRUNCATE or a restore: " + sign
                + ". Nothing was imported. Say above which value its rows are new with 'ladle cursors set " + cursor
                + " VALUE' or, for a new directory, with --last-value. If they are the old rows, changed or put back, give -D "
                + Doubt.SETTING + "=skip.");
    }

    /** The columns in which no value is shared by more than half of the rows. */
    private IntStream varyingColumns() {
        return IntStream.range(0, columns.size())
                .filter(column -> rows.values().stream()
                        .collect(Collectors.groupingBy(row -> hash(row, column), Collectors.counting()))
                        .values()
                        .stream()
                        .allMatch(count -> 2 * count <= rows.size()));
    }

    private boolean isKept(int column, List<Long> keys, Map<Long, String> now) {
        long kept = keys.stream()
                .filter(key -> hash(rows.getOrDefault(key, ""), column).equals(hash(now.getOrDefault(key, ""), column)))
                .count();
        return 4 * kept > 3L * keys.size();
    }

    private static String hash(String row, int column) {
        return row.substring(column * HASH_LENGTH, (column + 1) * HASH_LENGTH);
    }

    /** The least of a query's rows could cost a run of all of it, so the least delivered key stands in for that. */
    private static Optional<Segment.Span> extent(IndexedSource indexed, DeliveryIndex index, Ranges covered) {
        Source source = indexed.context().source();
        CheckColumn check = indexed.check();
        Ordinals ordinals = check.ordinals();
        Ranges newest = covered.intersect(
                Ranges.above(ordinals.start(index.segment(index.top()).from())));
        Optional<Long> highest = source.max(check.name(), check.within(newest))
                .or(() -> newest.equals(covered) ? Optional.empty() : source.max(check.name(), check.within(covered)))
                .map(text -> ordinals.of(check.bound(text)));
        return highest.map(greatest -> {
            long least = source.filtered() || !indexed.identity().declared()
                    ? index.segment(DeliveryIndex.NULLS + 1).values().least()
                    : source.min(check.name(), check.within(covered))
                            .map(text -> ordinals.of(check.bound(text)))
                            .orElse(greatest);
            return new Segment.Span(Math.min(least, greatest), greatest);
        });
    }

    /** The first and last few delivered keys of an extent, however far apart they lie. */
    private static Ranges ends(IndexedSource indexed, DeliveryIndex index, Segment.Span extent) {
        EntryStream first = index.entries(index.segmentOf(extent.least()), indexed.pages())
                .slice(extent.least(), extent.greatest());
        long lowEnd = extent.least();
        for (int taken = 0; taken < KEYS_AT_EACH_END && first.hasNext(); taken++) {
            lowEnd = first.next().value();
        }
        Queue<Long> last = new ArrayDeque<>();
        index.entries(index.segmentOf(extent.greatest()), indexed.pages())
                .slice(extent.least(), extent.greatest() + 1)
                .forEach(entry -> {
                    last.add(entry.value());
                    if (last.size() > KEYS_AT_EACH_END) {
                        last.remove();
                    }
                });
        return span(extent.least(), lowEnd)
                .union(span(last.isEmpty() ? extent.greatest() : last.element(), extent.greatest()));
    }

    /** No rows if a column is gone. */
    private static NavigableMap<Long, String> read(CursorContext context, Ranges ends, List<String> columns)
            throws IOException {
        NavigableMap<Long, String> rows = new TreeMap<>();
        if (columns.isEmpty() || !columns.stream().allMatch(context.source()::hasColumn)) {
            return rows;
        }
        List<String> names = Stream.concat(Stream.of(context.check().name()), columns.stream())
                .toList();
        CRC32 checksum = new CRC32();
        context.read(names, ends, false, row -> {
            StringBuilder hashes = new StringBuilder();
            for (int column = 1; column < names.size(); column++) {
                checksum.reset();
                checksum.update(row.bytes(), row.offset(column), row.isNull(column) ? 0 : row.length(column));
                hashes.append(HexFormat.of().toHexDigits((short) checksum.getValue()));
            }
            rows.put(context.check().ordinals().of(row, 0), hashes.toString());
        });
        return rows;
    }

    private static Ranges span(long least, long greatest) {
        return Ranges.between(Cut.before(number(least)), Cut.after(number(greatest)));
    }

    private static BigDecimal number(long key) {
        return BigDecimal.valueOf(key);
    }
}

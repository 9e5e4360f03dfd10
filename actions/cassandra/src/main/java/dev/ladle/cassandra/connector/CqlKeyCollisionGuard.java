package dev.ladle.cassandra.connector;

import dev.ladle.cassandra.table.CqlColumnType;
import dev.ladle.cassandra.table.CqlValueFormatter;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.load.FingerprintSet;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.SourceSnapshotQueries;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an import in which two source rows have the same Cassandra key, as one would silently overwrite the other.
 * Rows that an earlier run delivered count too.
 */
final class CqlKeyCollisionGuard {
    private static final int MOST_SUSPECTS = 1000;
    private static final long FNV_BASIS = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final CqlInsertStatement insertion;
    private final Optional<SourceSnapshotQueries> preview;
    private final List<String> primaryKey;
    private final boolean includesEarlierRuns;

    private final List<String> columns;

    CqlKeyCollisionGuard(CqlInsertStatement insertion, RowFeed rows) throws IOException {
        this.insertion = insertion;
        preview = rows.preview();
        primaryKey = rows.table().primaryKey();
        // If the key holds the check column, rows that share a key are selected together.
        includesEarlierRuns = preview.flatMap(SourceSnapshotQueries::checkColumn)
                .filter(column -> !distinguishes(column))
                .isPresent();
        // The source's own key lets a message say which rows are meant.
        columns = Stream.concat(
                        insertion.key().stream()
                                .flatMap(binding -> binding.sources().stream())
                                .map(Column::name),
                        primaryKey.stream().limit(1))
                .distinct()
                .toList();
    }

    void run() throws IOException {
        for (CqlColumnValueBuilder binding : insertion.bindings()) {
            if (binding.shape().column().isStatic()) {
                throw new TransferException("The Cassandra column " + binding.name() + " is static, so the rows of a"
                        + " partition would overwrite each other's values. Leave it out of the mapping, or add "
                        + CassandraFlags.CASSANDRA_OVERWRITE_DUPLICATES + ".");
            }
        }
        if (primaryKey.isEmpty() || !primaryKey.stream().allMatch(this::distinguishes)) {
            compare();
        }
    }

    /** Whether different values of a source column always make different keys. */
    private boolean distinguishes(String name) {
        return insertion.key().stream()
                .filter(binding -> binding.shape().form() == CqlColumnType.Form.SCALAR)
                .filter(binding -> binding.sources().get(0).name().equals(name))
                .anyMatch(binding -> binding.shape()
                        .element()
                        .distinguishes(binding.sources().get(0)));
    }

    /** Compares hashes first, and then the keys behind those that occur twice. */
    private void compare() throws IOException {
        FingerprintSet seen = new FingerprintSet();
        Set<Long> suspects = new HashSet<>();
        read((key, reader) -> {
            long hash = hash(identity(key));
            if (!seen.add(hash) && suspects.size() < MOST_SUSPECTS) {
                suspects.add(hash);
            }
        });
        if (suspects.isEmpty()) {
            return;
        }
        Map<String, String> places = new HashMap<>();
        read((key, reader) -> {
            String identity = identity(key);
            String earlier = suspects.contains(hash(identity)) ? places.putIfAbsent(identity, reader.place()) : null;
            if (earlier != null) {
                throw new TransferException("The source's " + earlier + " and " + reader.place()
                        + " would become one row of " + insertion.table() + ", with " + insertion.shownKey(key)
                        + ". Nothing was written. Map a key that tells them apart, or keep only the last with "
                        + CassandraFlags.CASSANDRA_OVERWRITE_DUPLICATES + ".");
            }
        });
    }

    private SourceSnapshotQueries source() {
        return preview.orElseThrow(() -> new TransferException(
                "The keys of this source cannot be checked for repeats. Map its primary key, or add "
                        + CassandraFlags.CASSANDRA_OVERWRITE_DUPLICATES + "."));
    }

    private void read(Visitor visitor) throws IOException {
        List<CqlColumnValueBuilder> bindings =
                insertion.key().stream().map(binding -> binding.among(columns)).toList();
        Row row = new Row(columns.size());
        try (RowReader reader = source().read(columns, includesEarlierRuns)) {
            while (reader.next(row)) {
                List<@Nullable Object> key = new ArrayList<>();
                try {
                    bindings.forEach(binding -> key.add(binding.value(row)));
                } catch (ValueException e) {
                    // A row with an invalid key overwrites nothing. If this run imports it, writing it fails.
                    if (includesEarlierRuns) {
                        continue;
                    }
                    throw e.at(reader.place());
                }
                visitor.visit(key, reader);
            }
        }
    }

    /** Equal for values that Cassandra takes for equal, as it does 1.0 and 1.00, or a set in another order. */
    private static String identity(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return joined(map.entrySet().stream().map(entry -> identity(List.of(entry.getKey(), entry.getValue()))));
        } else if (value instanceof Set<?> set) {
            return joined(set.stream().map(CqlKeyCollisionGuard::identity).sorted());
        } else if (value instanceof List<?> list) {
            return joined(list.stream().map(CqlKeyCollisionGuard::identity));
        }
        return value == null
                ? ""
                : CqlValueFormatter.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }

    private static String joined(Stream<String> parts) {
        return parts.map(part -> part.length() + ":" + part).reduce("", String::concat);
    }

    private static long hash(String identity) {
        long hash = FNV_BASIS;
        for (int at = 0; at < identity.length(); at++) {
            hash = (hash ^ identity.charAt(at)) * FNV_PRIME;
        }
        // The set needs all bits to vary, which FNV's highest do not for short keys.
        return new SplittableRandom(hash).nextLong();
    }

    private interface Visitor {
        void visit(List<@Nullable Object> key, RowReader reader) throws IOException;
    }
}

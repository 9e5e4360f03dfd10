package dev.ladle.transfer.cursor.index;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An iterator over entries that can peek at the next. A failed read throws {@link UncheckedIOException}. */
public final class DeliveryIndexIterator {
    private final Supplier<@Nullable DeliveryIndexEntry> source;
    private @Nullable DeliveryIndexEntry next;

    /** The supplier returns null when it has no more. */
    DeliveryIndexIterator(Supplier<@Nullable DeliveryIndexEntry> source) {
        this.source = source;
        next = source.get();
    }

    public static DeliveryIndexIterator of(List<DeliveryIndexEntry> entries) {
        Iterator<DeliveryIndexEntry> each = entries.iterator();
        return new DeliveryIndexIterator(() -> each.hasNext() ? each.next() : null);
    }

    /** Joins sorted streams into one. */
    static DeliveryIndexIterator merge(List<DeliveryIndexIterator> streams) {
        Queue<DeliveryIndexIterator> waiting = new PriorityQueue<>(Comparator.comparing(DeliveryIndexIterator::peek));
        streams.stream().filter(DeliveryIndexIterator::hasNext).forEach(waiting::add);
        if (waiting.size() == 1) {
            return waiting.remove();
        }
        return new DeliveryIndexIterator(() -> {
            DeliveryIndexIterator lowest = waiting.poll();
            if (lowest == null) {
                return null;
            }
            DeliveryIndexEntry entry = lowest.next();
            if (lowest.hasNext()) {
                waiting.add(lowest);
            }
            return entry;
        });
    }

    public boolean hasNext() {
        return next != null;
    }

    public boolean hasBelow(long value) {
        return next != null && next.value() < value;
    }

    public boolean isAt(long value) {
        return next != null && next.value() == value;
    }

    public boolean isAt(long value, long key) {
        return next != null && next.value() == value && next.key() == key;
    }

    public DeliveryIndexEntry peek() {
        return Objects.requireNonNull(next);
    }

    public DeliveryIndexEntry next() {
        DeliveryIndexEntry entry = peek();
        next = source.get();
        return entry;
    }

    public void forEach(Consumer<DeliveryIndexEntry> action) {
        while (hasNext()) {
            action.accept(next());
        }
    }

    public DeliveryIndexIterator filter(Predicate<DeliveryIndexEntry> wanted) {
        return new DeliveryIndexIterator(() -> {
            while (hasNext() && !wanted.test(peek())) {
                next();
            }
            return hasNext() ? next() : null;
        });
    }

    /** A view of the entries with {@code from <= value < to}. Reading it advances this stream, which must be sorted. */
    public DeliveryIndexIterator slice(long from, long to) {
        while (hasBelow(from)) {
            next();
        }
        return new DeliveryIndexIterator(() -> hasBelow(to) ? next() : null);
    }
}

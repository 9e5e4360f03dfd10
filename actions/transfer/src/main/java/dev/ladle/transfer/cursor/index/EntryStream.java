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
public final class EntryStream {
    private final Supplier<@Nullable IndexEntry> source;
    private @Nullable IndexEntry next;

    /** The supplier returns null when it has no more. */
    EntryStream(Supplier<@Nullable IndexEntry> source) {
        this.source = source;
        next = source.get();
    }

    public static EntryStream of(List<IndexEntry> entries) {
        Iterator<IndexEntry> each = entries.iterator();
        return new EntryStream(() -> each.hasNext() ? each.next() : null);
    }

    /** Joins sorted streams into one. */
    static EntryStream merge(List<EntryStream> streams) {
        Queue<EntryStream> waiting = new PriorityQueue<>(Comparator.comparing(EntryStream::peek));
        streams.stream().filter(EntryStream::hasNext).forEach(waiting::add);
        if (waiting.size() == 1) {
            return waiting.remove();
        }
        return new EntryStream(() -> {
            EntryStream lowest = waiting.poll();
            if (lowest == null) {
                return null;
            }
            IndexEntry entry = lowest.next();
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

    public IndexEntry peek() {
        return Objects.requireNonNull(next);
    }

    public IndexEntry next() {
        IndexEntry entry = peek();
        next = source.get();
        return entry;
    }

    public void forEach(Consumer<IndexEntry> action) {
        while (hasNext()) {
            action.accept(next());
        }
    }

    public EntryStream filter(Predicate<IndexEntry> wanted) {
        return new EntryStream(() -> {
            while (hasNext() && !wanted.test(peek())) {
                next();
            }
            return hasNext() ? next() : null;
        });
    }

    /** A view of the entries with {@code from <= value < to}. Reading it advances this stream, which must be sorted. */
    public EntryStream slice(long from, long to) {
        while (hasBelow(from)) {
            next();
        }
        return new EntryStream(() -> hasBelow(to) ? next() : null);
    }
}

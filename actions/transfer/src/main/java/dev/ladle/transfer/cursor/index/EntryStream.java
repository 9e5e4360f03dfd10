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

/** Entries, one after another, with a look at the next. A failure to read is an {@link UncheckedIOException}. */
public final class EntryStream {
    private final Supplier<@Nullable IndexEntry> source;
    private @Nullable IndexEntry next;

    /** The source gives null at its end. */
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

    /** Skips to a segment's values, and takes those from this sorted stream as the result is read. */
    public EntryStream slice(long from, long to) {
        while (hasBelow(from)) {
            next();
        }
        return new EntryStream(() -> hasBelow(to) ? next() : null);
    }
}

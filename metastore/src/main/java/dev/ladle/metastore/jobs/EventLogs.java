package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A list of events for each name, which grows at one end and is cut at the other. Events are numbered without gaps, and
 * a head on the shelf knows the first and last, so no read passes over deleted entries, which is slow in Cassandra.
 */
record EventLogs(Documents documents, Namespace heads) {
    /** Returns how many events the name now has. */
    long add(String name, Document event) {
        return documents.atomically(() -> {
            Document head = documents
                    .get(heads, name)
                    .orElseGet(() -> new Document().set("name", name).set("first", 1));
            long last = head.number("last") + 1;
            documents.put(heads.of(name), Documents.key(last), event);
            documents.put(heads, name, head.set("last", last).set("newest", event));
            return size(head);
        });
    }

    /** The newest event of each name, in order of name. */
    List<Document> newestOfEach() {
        return documents
                .all(heads)
                .sorted(Comparator.comparing(head -> head.text("name")))
                .map(head -> head.document("newest"))
                .toList();
    }

    /** Newest first. */
    List<Document> newest(String name, int limit) {
        List<Document> events = new ArrayList<>();
        documents.get(heads, name).ifPresent(head -> {
            int count = (int) Math.min(limit, size(head));
            events.addAll(documents.page(heads.of(name), Documents.key(head.number("last") - count), count));
        });
        Collections.reverse(events);
        return events;
    }

    /** Oldest first. */
    Stream<Document> all(String name) {
        return documents.get(heads, name).stream()
                .flatMap(head -> documents.after(heads.of(name), Documents.key(head.number("first") - 1)));
    }

    /**
     * Deletes up to a page of the oldest events, for as long as they are old and more than {@code kept} remain.
     *
     * @return whether there may be more to delete
     */
    boolean cut(String name, long kept, Predicate<Document> old) {
        return documents.atomically(() -> {
            Optional<Document> found = documents.get(heads, name).filter(head -> size(head) > kept);
            if (found.isEmpty()) {
                return false;
            }
            Document head = found.get();
            long first = head.number("first");
            int most = (int) Math.min(Documents.PAGE, size(head) - kept);
            long count = documents.page(heads.of(name), Documents.key(first - 1), most).stream()
                    .takeWhile(old)
                    .count();
            LongStream.range(first, first + count)
                    .forEach(number -> documents.delete(heads.of(name), Documents.key(number)));
            if (count == size(head)) {
                documents.delete(heads, name);
            } else if (count > 0) {
                documents.put(heads, name, head.set("first", first + count));
            }
            return count == Documents.PAGE;
        });
    }

    /** As {@link #cut}, until there is no more. Each page is a transaction, unless the caller has one. */
    void cutAll(String name, long kept, Predicate<Document> old) {
        boolean more = true;
        while (more) {
            more = cut(name, kept, old);
        }
    }

    private static long size(Document head) {
        return head.number("last") - head.number("first") + 1;
    }
}

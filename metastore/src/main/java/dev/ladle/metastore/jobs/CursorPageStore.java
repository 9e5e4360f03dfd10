package dev.ladle.metastore.jobs;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The parts of cursors that are too large for one entry. A page never changes, and belongs to an epoch, which several
 * cursors share if one was continued from another. Each cursor lists the pages that it uses, and a page that none lists
 * is deleted. A change by an import needs the token of a lease that is still held.
 */
public final class CursorPageStore {
    /** Imports into dated directories make a cursor each. Only the last few can be continued. */
    private static final int MOST_USERS = 8;

    private static final Duration ABANDONED = Duration.ofDays(400);
    private static final int DELETED_AT_ONCE = 50;

    private final KeyValueStorage storage;
    private final LeaseStore leases;
    private final Clock clock;

    /** By epoch, and then by name. */
    private final TypedKeyValueMap<Page> pages;

    /** By epoch, and then by cursor. */
    private final TypedKeyValueMap<PageList> lists;

    /** By cursor. */
    private final TypedKeyValueMap<Usage> usages;

    CursorPageStore(KeyValueStorage storage, LeaseStore leases, Clock clock) {
        this.storage = storage;
        this.leases = leases;
        this.clock = clock;
        pages = TypedKeyValueMap.serial(storage, "cursor-page", Page.class);
        lists = TypedKeyValueMap.serial(storage, "cursor-page-list", PageList.class);
        usages = TypedKeyValueMap.serial(storage, "cursor-page-user", Usage.class);
    }

    public Set<String> names(String epoch) {
        return namesIn(lists.of(epoch).all());
    }

    public Optional<String> find(String epoch, String name) {
        return pages.of(epoch).get(name).map(Page::page);
    }

    public void put(String token, User user, Map<String, String> contents) {
        storage.update(() -> {
            leases.require(token);
            add(user, contents);
        });
    }

    /** Makes a cursor use only these of the stored pages, and none of another epoch. */
    public void retain(String token, User user, Set<String> wanted) {
        Runnable fence = () -> leases.require(token);
        usages.get(user.cursor())
                .filter(usage -> !usage.epoch().equals(user.epoch()))
                .ifPresent(usage -> drop(usage.epoch(), user.cursor(), fence));
        Set<String> listed = listOf(user.epoch(), user.cursor());
        if (!wanted.isEmpty()) {
            storage.update(() -> {
                fence.run();
                Set<String> kept = new TreeSet<>(wanted);
                kept.retainAll(names(user.epoch()));
                kept.addAll(listed);
                if (!kept.isEmpty()) {
                    save(user, kept, true);
                }
            });
        }
        listed.removeAll(wanted);
        unlist(user.epoch(), user.cursor(), listed, fence);
        lists.of(user.epoch())
                .all()
                .sorted(Comparator.comparing(PageList::used).reversed())
                .map(PageList::cursor)
                .filter(other -> !other.equals(user.cursor()))
                .skip(MOST_USERS - 1)
                .toList()
                .forEach(other -> drop(user.epoch(), other, fence));
    }

    /** Gives up the pages of a cursor, unless it was used after the given time. */
    void forget(String cursor, Instant until) {
        usages.get(cursor)
                .filter(usage -> !usage.used().isAfter(until))
                .ifPresent(usage -> drop(usage.epoch(), cursor, () -> {}));
    }

    /** Leaves a deleted job's pages to a purge, since a job that is created again may continue from them. */
    void release(String cursor) {
        storage.update(() -> usages.get(cursor)
                .ifPresent(
                        usage -> usages.put(cursor, new Usage(cursor, usage.epoch(), false, false, clock.instant()))));
    }

    /** Deletes the pages that no import has used for a long time. Those of saved jobs stay. */
    void purge(Instant before) {
        Instant abandoned = Collections.min(List.of(before, clock.instant().minus(ABANDONED)));
        usages.all()
                .filter(usage -> !usage.job())
                .toList()
                .forEach(usage -> forget(usage.cursor(), usage.continued() ? abandoned : before));
    }

    void copyTo(CursorPageStore other, String cursor) {
        usages.get(cursor).ifPresent(usage -> {
            User user = new User(cursor, usage.epoch(), true);
            for (String name : listOf(user.epoch(), cursor)) {
                find(user.epoch(), name)
                        .ifPresent(page -> other.storage.update(() -> other.add(user, Map.of(name, page))));
            }
        });
    }

    private void add(User user, Map<String, String> contents) {
        contents.forEach((name, page) -> pages.of(user.epoch()).put(name, new Page(page)));
        Set<String> names = listOf(user.epoch(), user.cursor());
        names.addAll(contents.keySet());
        save(user, names, usages.get(user.cursor()).filter(Usage::continued).isPresent());
    }

    private void save(User user, Set<String> names, boolean continued) {
        Instant now = clock.instant();
        lists.of(user.epoch()).put(user.cursor(), new PageList(user.cursor(), now, List.copyOf(names)));
        usages.put(user.cursor(), new Usage(user.cursor(), user.epoch(), user.savedJob(), continued, now));
    }

    private Set<String> listOf(String epoch, String cursor) {
        return namesIn(lists.of(epoch).get(cursor).stream());
    }

    private static Set<String> namesIn(Stream<PageList> found) {
        return found.flatMap(list -> list.pages().stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    private void drop(String epoch, String cursor, Runnable fence) {
        unlist(epoch, cursor, listOf(epoch, cursor), fence);
    }

    /** Takes pages off a cursor's list, a few in each transaction, and deletes those that no other cursor lists. */
    private void unlist(String epoch, String cursor, Set<String> names, Runnable fence) {
        List<String> all = List.copyOf(names);
        for (int from = 0; from < all.size(); from += DELETED_AT_ONCE) {
            List<String> some = all.subList(from, Math.min(from + DELETED_AT_ONCE, all.size()));
            storage.update(() -> {
                fence.run();
                Set<String> elsewhere = namesIn(
                        lists.of(epoch).all().filter(list -> !list.cursor().equals(cursor)));
                some.stream().filter(name -> !elsewhere.contains(name)).forEach(pages.of(epoch)::delete);
                lists.of(epoch).get(cursor).ifPresent(list -> shorten(epoch, cursor, list, some));
            });
        }
    }

    private void shorten(String epoch, String cursor, PageList list, List<String> names) {
        List<String> left = new ArrayList<>(list.pages());
        left.removeAll(names);
        if (!left.isEmpty()) {
            lists.of(epoch).put(cursor, new PageList(cursor, list.used(), left));
            return;
        }
        lists.of(epoch).delete(cursor);
        if (usages.get(cursor).filter(usage -> usage.epoch().equals(epoch)).isPresent()) {
            usages.delete(cursor);
        }
    }

    /** A cursor that uses pages. */
    public record User(String cursor, String epoch, boolean savedJob) {}

    private record Page(String page) {}

    private record PageList(String cursor, Instant used, List<String> pages) {}

    /** It is {@code continued} once an import has retained pages of an earlier one, and a purge then keeps them longer. */
    private record Usage(String cursor, String epoch, boolean job, boolean continued, Instant used) {}
}

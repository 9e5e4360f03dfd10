package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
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

/**
 * The parts of cursors that are too large for one entry. A page never changes, and belongs to an epoch, which several
 * cursors share if one has gone on from another. Each cursor lists the pages that it uses, and a page that none lists is
 * deleted. A change by an import needs the token of a lease that is still held.
 */
public final class CursorPages {
    /** By epoch, and then by name. */
    private static final Namespace PAGES = new Namespace("cursor-page", true);
    /** By epoch, and then by cursor: the names of its pages. */
    private static final Namespace LISTS = new Namespace("cursor-page-list", true);
    /** By cursor: its epoch, and when it was last used. */
    private static final Namespace USERS = new Namespace("cursor-page-user", true);

    /** Imports into dated directories make a cursor each. Only the last few can be gone on from. */
    private static final int MOST_USERS = 8;

    private static final Duration ABANDONED = Duration.ofDays(400);
    private static final int DELETED_AT_ONCE = 50;

    private final Documents documents;
    private final LeaseStore leases;
    private final Clock clock;

    CursorPages(Documents documents, LeaseStore leases, Clock clock) {
        this.documents = documents;
        this.leases = leases;
        this.clock = clock;
    }

    public Set<String> names(String epoch) {
        return documents
                .all(LISTS.of(epoch))
                .flatMap(list -> list.texts("pages").stream())
                .collect(Collectors.toSet());
    }

    public Optional<String> find(String epoch, String name) {
        return documents.get(PAGES.of(epoch), name).map(entry -> entry.text("page"));
    }

    /** Is not synced: the intent of the commit that needs the pages does that. */
    public void put(String token, User user, Map<String, String> pages) {
        documents.update(() -> {
            leases.require(token);
            add(user, pages);
        });
    }

    /** Has a cursor use just these of the pages that are there, and none of another epoch. */
    public void retain(String token, User user, Set<String> wanted) {
        Runnable fence = () -> leases.require(token);
        documents
                .get(USERS, user.cursor())
                .filter(entry -> !entry.text("epoch").equals(user.epoch()))
                .ifPresent(entry -> drop(entry.text("epoch"), user.cursor(), fence));
        Set<String> listed = listOf(user.epoch(), user.cursor());
        if (!wanted.isEmpty()) {
            documents.update(() -> {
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
        documents
                .all(LISTS.of(user.epoch()))
                .sorted(Comparator.comparing((Document list) -> list.time("used"))
                        .reversed())
                .map(list -> list.text("cursor"))
                .filter(other -> !other.equals(user.cursor()))
                .skip(MOST_USERS - 1)
                .toList()
                .forEach(other -> drop(user.epoch(), other, fence));
    }

    /** Gives up the pages of a cursor, unless it has been used after some time. */
    void forget(String cursor, Instant until) {
        documents
                .get(USERS, cursor)
                .filter(entry -> !entry.time("used").isAfter(until))
                .ifPresent(entry -> drop(entry.text("epoch"), cursor, () -> {}));
    }

    /** Leaves a deleted job's pages to a purge, since a job that is made again may go on from them. */
    void release(String cursor) {
        documents.update(() -> documents
                .get(USERS, cursor)
                .ifPresent(entry -> documents.put(
                        USERS,
                        cursor,
                        entry.set("job", false).set("continued", false).set("used", clock.instant()))));
    }

    /** Deletes the pages that no import has come back for. Those of saved jobs stay. */
    void purge(Instant before) {
        Instant abandoned = Collections.min(List.of(before, clock.instant().minus(ABANDONED)));
        documents
                .all(USERS)
                .filter(entry -> !entry.flag("job"))
                .toList()
                .forEach(entry -> forget(entry.text("cursor"), entry.flag("continued") ? abandoned : before));
    }

    void copyTo(CursorPages other, String cursor) {
        documents.get(USERS, cursor).ifPresent(entry -> {
            User user = new User(cursor, entry.text("epoch"), true);
            for (String name : listOf(user.epoch(), cursor)) {
                find(user.epoch(), name)
                        .ifPresent(page -> other.documents.update(() -> other.add(user, Map.of(name, page))));
            }
        });
    }

    private void add(User user, Map<String, String> pages) {
        pages.forEach((name, page) -> documents.put(PAGES.of(user.epoch()), name, new Document().set("page", page)));
        Set<String> names = listOf(user.epoch(), user.cursor());
        names.addAll(pages.keySet());
        boolean continued = documents
                .get(USERS, user.cursor())
                .filter(entry -> entry.flag("continued"))
                .isPresent();
        save(user, names, continued);
    }

    private void save(User user, Set<String> names, boolean continued) {
        Instant now = clock.instant();
        documents.put(
                LISTS.of(user.epoch()),
                user.cursor(),
                new Document().set("cursor", user.cursor()).set("used", now).setTexts("pages", names));
        documents.put(
                USERS,
                user.cursor(),
                new Document()
                        .set("cursor", user.cursor())
                        .set("epoch", user.epoch())
                        .set("job", user.savedJob())
                        .set("continued", continued)
                        .set("used", now));
    }

    private Set<String> listOf(String epoch, String cursor) {
        return new TreeSet<>(documents
                .get(LISTS.of(epoch), cursor)
                .map(list -> list.texts("pages"))
                .orElse(List.of()));
    }

    private void drop(String epoch, String cursor, Runnable fence) {
        unlist(epoch, cursor, listOf(epoch, cursor), fence);
    }

    /** Takes pages off a cursor's list, a few in each transaction, and deletes those that no other cursor lists. */
    private void unlist(String epoch, String cursor, Set<String> names, Runnable fence) {
        List<String> all = List.copyOf(names);
        for (int from = 0; from < all.size(); from += DELETED_AT_ONCE) {
            List<String> some = all.subList(from, Math.min(from + DELETED_AT_ONCE, all.size()));
            documents.update(() -> {
                fence.run();
                Set<String> elsewhere = documents
                        .all(LISTS.of(epoch))
                        .filter(list -> !list.text("cursor").equals(cursor))
                        .flatMap(list -> list.texts("pages").stream())
                        .collect(Collectors.toSet());
                some.stream()
                        .filter(name -> !elsewhere.contains(name))
                        .forEach(name -> documents.delete(PAGES.of(epoch), name));
                documents.get(LISTS.of(epoch), cursor).ifPresent(list -> shorten(epoch, cursor, list, some));
            });
        }
    }

    private void shorten(String epoch, String cursor, Document list, List<String> names) {
        List<String> left = new ArrayList<>(list.texts("pages"));
        left.removeAll(names);
        if (!left.isEmpty()) {
            documents.put(LISTS.of(epoch), cursor, list.setTexts("pages", left));
            return;
        }
        documents.delete(LISTS.of(epoch), cursor);
        if (documents
                .get(USERS, cursor)
                .filter(entry -> entry.text("epoch").equals(epoch))
                .isPresent()) {
            documents.delete(USERS, cursor);
        }
    }

    /** A cursor that uses pages. */
    public record User(String cursor, String epoch, boolean savedJob) {}
}

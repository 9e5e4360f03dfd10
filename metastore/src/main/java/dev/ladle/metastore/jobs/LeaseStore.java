package dev.ladle.metastore.jobs;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitEntries.Untidy;
import dev.ladle.metastore.storage.Shelf;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Lets one writer at a time have a destination or a cursor. */
public final class LeaseStore {
    /** Each lease by its token. The token fences: a takeover deletes its entry. */
    private static final Shelf LEASES = new Shelf("lease", true);

    /** The token that holds each destination and cursor. */
    private static final Shelf HELD = new Shelf("leased", true);

    private final Documents documents;
    private final CommitEntries commits;
    private final Clock clock;

    LeaseStore(Documents documents, CommitEntries commits, Clock clock) {
        this.documents = documents;
        this.commits = commits;
        this.clock = clock;
    }

    /**
     * Grants all that a claim asks for, or nothing. A lease that has expired, or whose process is known to be dead, is
     * taken over.
     *
     * @return who is in the way; absent if the lease was granted
     */
    public Optional<String> acquire(Claim claim) {
        return documents.atomically(() -> {
            Set<String> resources = resources(claim);
            List<Document> rivals = resources.stream()
                    .flatMap(resource -> leaseOn(resource).stream())
                    .filter(lease -> !lease.text("token").equals(claim.token()))
                    .toList();
            Optional<Document> active = rivals.stream().filter(this::active).findFirst();
            if (active.isEmpty()) {
                rivals.forEach(this::end);
                release(claim.token());
                grant(claim, resources);
            }
            return active.map(LeaseStore::holder);
        });
    }

    /** Returns false if the lease was taken over. One that expired but that nobody wanted is still its owner's. */
    public boolean renew(Claim claim) {
        return documents.atomically(() -> {
            Optional<Document> lease = documents.get(LEASES, claim.token());
            lease.ifPresent(held -> extend(held, claim));
            return lease.isPresent();
        });
    }

    public void release(String token) {
        documents.update(() -> documents.get(LEASES, token).ifPresent(this::end));
    }

    /** Ends every lease. Those in a restored backup belong to work that has long moved on. */
    public void releaseAll() {
        documents.update(() -> documents.all(LEASES).toList().forEach(this::end));
    }

    /** Fails unless the lease is still held. Inside a transaction, it stays held until that ends. */
    public void require(String token) {
        if (documents.get(LEASES, token).isEmpty()) {
            throw new MetastoreException("this run stood still for longer than its lease, and another took over its"
                    + " destination or cursor, so it may not commit. Run it again if you still need it");
        }
    }

    /** Fails if a run or an open commit may yet move a cursor. */
    void requireIdle(String cursor) {
        documents.update(() -> {
            Optional<Document> lease = leaseOn(cursor);
            if (lease.filter(this::active).isPresent()) {
                throw new MetastoreException(
                        cursor + " is in use by " + holder(lease.orElseThrow()) + ". Try again when that ends");
            }
            for (Untidy commit : commits.untidy()) {
                if (commit.cursor().equals(Optional.of(cursor)) && undecided(commit)) {
                    throw new MetastoreException(cursor + " has the unfinished commit " + commit.id()
                            + ". Run the import again to settle it, then repeat this command");
                }
            }
            lease.ifPresent(this::end);
        });
    }

    /** The writer settles what earlier ones left, so it needs their destinations and cursors as well. */
    private Set<String> resources(Claim claim) {
        Set<String> resources = new TreeSet<>(Set.of(claim.destination()));
        claim.cursor().ifPresent(resources::add);
        for (Untidy commit : commits.untidy()) {
            if (commit.concerns(claim)) {
                resources.add(commit.destination());
                commit.cursor().ifPresent(resources::add);
            }
        }
        return resources;
    }

    private boolean undecided(Untidy commit) {
        return commits.find(commit.id())
                .map(CommitEntries::state)
                .filter(state -> state == CommitState.INTENDED || state == CommitState.UNKNOWN)
                .isPresent();
    }

    private Optional<Document> leaseOn(String resource) {
        return documents.get(HELD, resource).flatMap(held -> documents.get(LEASES, held.text("token")));
    }

    private void grant(Claim claim, Set<String> resources) {
        resources.forEach(resource -> documents.put(HELD, resource, new Document().set("token", claim.token())));
        extend(
                new Document()
                        .set("token", claim.token())
                        .set("owner", claim.owner().stored())
                        .set("purpose", claim.purpose())
                        .setTexts("resources", resources),
                claim);
    }

    private void extend(Document lease, Claim claim) {
        documents.put(
                LEASES, claim.token(), lease.set("expires", clock.instant().plus(claim.term())));
    }

    private void end(Document lease) {
        lease.texts("resources").forEach(resource -> documents.delete(HELD, resource));
        documents.delete(LEASES, lease.text("token"));
    }

    private boolean active(Document lease) {
        return lease.time("expires").isAfter(clock.instant()) && !owner(lease).dead();
    }

    private static ProcessId owner(Document lease) {
        return ProcessId.parse(lease.text("owner"));
    }

    private static String holder(Document lease) {
        return lease.text("purpose") + " (" + owner(lease) + ")";
    }
}

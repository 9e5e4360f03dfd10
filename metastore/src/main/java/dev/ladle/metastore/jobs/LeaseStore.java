package dev.ladle.metastore.jobs;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.CommitEntries.Untidy;
import dev.ladle.metastore.storage.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lets one writer at a time have a destination or a cursor. A lease's token fences: a takeover forgets it. */
public final class LeaseStore {
    /** One entry lists all leases, since a claim must be compared with each. */
    private static final Namespace SHELF = new Namespace("lease", true);

    private static final String ALL = "all";

    /** A lease that expired this long ago is dropped although nobody wants its resources, to keep the list short. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    private final Documents documents;
    private final CommitEntries commits;

    LeaseStore(Documents documents, CommitEntries commits) {
        this.documents = documents;
        this.commits = commits;
    }

    /**
     * Grants all that a claim asks for, or nothing. A lease that has expired, or whose process is known to be dead, is
     * taken over.
     *
     * @return who is in the way; absent if the lease was granted
     */
    public Optional<String> acquire(LeaseRequest claim) {
        return documents.atomically(() -> {
            Instant now = now();
            LeasedResources needed = needed(claim);
            List<GrantedLease> others = allBut(claim.token());
            Optional<GrantedLease> rival = activeOn(needed, others);
            if (rival.isEmpty()) {
                others.removeIf(lease -> lease.resources().overlaps(needed)
                        || lease.expires().plus(ABANDONED).isBefore(now));
                others.add(new GrantedLease(
                        claim.token(), claim.owner(), claim.purpose(), needed, now.plus(claim.term())));
                save(others);
            }
            return rival.map(GrantedLease::holder);
        });
    }

    /** Returns false if the lease was taken over. One that expired but that nobody wanted is still its owner's. */
    public boolean renew(LeaseRequest claim) {
        return documents.atomically(() -> {
            List<GrantedLease> leases = all();
            boolean held = holds(leases, claim.token());
            if (held) {
                Instant expiry = now().plus(claim.term());
                leases.replaceAll(lease -> lease.token().equals(claim.token()) ? lease.until(expiry) : lease);
                save(leases);
            }
            return held;
        });
    }

    public void release(String token) {
        documents.update(() -> save(allBut(token)));
    }

    /** Ends every lease. Those in a restored backup belong to work that has long moved on. */
    public void releaseAll() {
        save(List.of());
    }

    /** Fails unless the lease is still held. Inside a transaction, it stays held until that ends. */
    public void require(String token) {
        if (!holds(all(), token)) {
            throw new MetastoreException("this run stood still for longer than its lease, and another took over its"
                    + " destination or cursor, so it may not commit. Run it again if you still need it");
        }
    }

    /** Fails if a run or an open commit may yet move a cursor. Call it inside a transaction. */
    void requireIdle(String cursor) {
        LeasedResources wanted = new LeasedResources(Set.of(), Set.of(cursor));
        List<GrantedLease> leases = all();
        Optional<GrantedLease> rival = activeOn(wanted, leases);
        if (rival.isPresent()) {
            throw new MetastoreException(
                    cursor + " is in use by " + rival.get().holder() + ". Try again when that ends");
        }
        for (Untidy commit : commits.untidy()) {
            if (commit.resources().overlaps(wanted) && undecided(commit)) {
                throw new MetastoreException(cursor + " has the unfinished commit " + commit.id()
                        + ". Run the import again to settle it, then repeat this command");
            }
        }
        if (leases.removeIf(lease -> lease.resources().overlaps(wanted))) {
            save(leases);
        }
    }

    /** By the storage's clock, so that the clocks of the hosts that share it need not agree. */
    private Instant now() {
        return documents.storage().now();
    }

    /** The writer settles what earlier ones left, so it needs their destinations and cursors as well. */
    private LeasedResources needed(LeaseRequest claim) {
        LeasedResources asked = LeasedResources.of(claim);
        return commits.untidy().stream()
                .map(Untidy::resources)
                .filter(asked::overlaps)
                .reduce(asked, LeasedResources::and);
    }

    private Optional<GrantedLease> activeOn(LeasedResources wanted, List<GrantedLease> leases) {
        return leases.stream()
                .filter(lease -> lease.resources().overlaps(wanted) && lease.activeAt(now()))
                .findFirst();
    }

    private boolean undecided(Untidy commit) {
        return commits.find(commit.id())
                .map(CommitEntries::state)
                .filter(state -> state == CommitState.INTENDED || state == CommitState.UNKNOWN)
                .isPresent();
    }

    private static boolean holds(List<GrantedLease> leases, String token) {
        return leases.stream().anyMatch(lease -> lease.token().equals(token));
    }

    private List<GrantedLease> allBut(String token) {
        List<GrantedLease> leases = all();
        leases.removeIf(lease -> lease.token().equals(token));
        return leases;
    }

    private List<GrantedLease> all() {
        List<GrantedLease> leases = new ArrayList<>();
        documents
                .get(SHELF, ALL)
                .ifPresent(entry -> entry.documents("leases").forEach(lease -> leases.add(GrantedLease.read(lease))));
        return leases;
    }

    private void save(List<GrantedLease> leases) {
        documents.put(
                SHELF,
                ALL,
                new Document()
                        .setDocuments(
                                "leases",
                                leases.stream().map(GrantedLease::write).toList()));
    }
}

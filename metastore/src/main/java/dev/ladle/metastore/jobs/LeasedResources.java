package dev.ladle.metastore.jobs;

import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The destinations and cursors that a writer needs to itself. */
record LeasedResources(Set<String> destinations, Set<String> cursors) {
    static LeasedResources of(String destination, Optional<String> cursor) {
        return new LeasedResources(Set.of(destination), cursor.map(Set::of).orElse(Set.of()));
    }

    static LeasedResources of(LeaseRequest claim) {
        return of(claim.destination(), claim.cursor());
    }

    LeasedResources and(LeasedResources other) {
        return new LeasedResources(union(destinations, other.destinations), union(cursors, other.cursors));
    }

    /** A directory overlaps those inside it, since replacing it takes them along. */
    boolean overlaps(LeasedResources other) {
        return !Collections.disjoint(cursors, other.cursors)
                || destinations.stream()
                        .anyMatch(ours -> other.destinations.stream()
                                .anyMatch(theirs -> contains(ours, theirs) || contains(theirs, ours)));
    }

    private static boolean contains(String outer, String inner) {
        return (inner + "/").startsWith(outer.endsWith("/") ? outer : outer + "/");
    }

    private static Set<String> union(Set<String> first, Set<String> second) {
        Set<String> both = new HashSet<>(first);
        both.addAll(second);
        return both;
    }
}

package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunStateJsonCodec;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What is stored of a bundle. Its coordinators are runs of their own and hold all that they need; the rest is for display.
 *
 * @param kickOff in seconds since 1970
 * @param removed the coordinators that deploys have taken out of it
 */
record StoredBundle(
        List<Member> members,
        SubmittedXmlSnapshot definition,
        Map<String, String> properties,
        Optional<Long> kickOff,
        List<Member> removed) {
    record Member(String name, String runId) {}

    StoredBundle {
        // Version 0.1.0 stored none.
        removed = Objects.requireNonNullElse(removed, List.of());
    }

    static StoredBundle of(String id, RunStore runs) {
        return RunStateJsonCodec.read(runs.definition(id), StoredBundle.class);
    }

    /** A bundle's coordinators with these names, or all if there is no name. */
    static List<Run> coordinators(String id, Set<String> names, RunStore runs) {
        List<Member> members = of(id, runs).members();
        List<String> known = members.stream().map(Member::name).toList();
        names.stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
            throw new LadleException(
                    "the bundle has no coordinator '" + name + "'. It has " + String.join(", ", known));
        });
        return members.stream()
                .filter(member -> names.isEmpty() || names.contains(member.name()))
                .map(member -> runs.get(member.runId()))
                .toList();
    }

    @Override
    public String toString() {
        return definition.name();
    }
}

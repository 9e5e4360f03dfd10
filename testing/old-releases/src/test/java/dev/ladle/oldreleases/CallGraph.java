package dev.ladle.oldreleases;

import dev.ladle.oldreleases.ClassFiles.ClassFile;
import dev.ladle.oldreleases.ClassFiles.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the methods that can run once some classes are instantiated, by rapid type analysis: a call reaches its target
 * and each override in a class that reachable code constructs. The code of the platform is not followed, so it is taken
 * to call every method of its own that such a class overrides.
 */
final class CallGraph {
    private final ClassFiles classes;
    private final Predicate<String> platform;
    private final Map<Reference, Reference> callers = new LinkedHashMap<>();
    private final Deque<Reference> pending = new ArrayDeque<>();
    private final Map<String, Set<String>> instances = new HashMap<>();
    private final Map<String, Set<String>> calledMembers = new HashMap<>();

    CallGraph(ClassFiles classes, Predicate<String> platform, Collection<String> instantiated) {
        this.classes = classes;
        this.platform = platform;
        instantiated.forEach(name -> reach(new Reference(name, "<init>()V"), null));
        while (!pending.isEmpty()) {
            follow(pending.remove());
        }
    }

    /** Every class, field and method that is referred to, the platform's included. */
    Set<Reference> references() {
        return callers.keySet();
    }

    /** One chain of calls that leads to a reference, from that one backwards. */
    List<Reference> path(Reference reference) {
        return Stream.iterate(reference, next -> next != null, callers::get).toList();
    }

    private void reach(Reference reference, Reference caller) {
        if (!callers.containsKey(reference)) {
            callers.put(reference, caller);
            pending.add(reference);
        }
    }

    private void follow(Reference reference) {
        if (reference.member().isEmpty()) {
            load(reference);
            return;
        }
        reach(new Reference(reference.owner(), ""), reference);
        classes.resolve(reference)
                .filter(declaration -> !platform.test(declaration.owner()))
                .ifPresent(declaration -> classes.find(declaration.owner())
                        .orElseThrow()
                        .members()
                        .get(declaration.member())
                        .forEach(next -> reach(next, reference)));
        if (reference.constructs()) {
            instantiate(reference);
        } else if (reference.member().contains("(") && !reference.member().startsWith("<")) {
            entry(calledMembers, reference.owner()).add(reference.member());
            entry(instances, reference.owner())
                    .forEach(instance -> reach(new Reference(instance, reference.member()), reference));
        }
    }

    private void load(Reference type) {
        classes.find(type.owner()).filter(found -> !platform.test(found.name())).ifPresent(found -> {
            found.supertypes().forEach(supertype -> reach(new Reference(supertype, ""), type));
            if (found.members().containsKey("<clinit>()V")) {
                reach(new Reference(found.name(), "<clinit>()V"), type);
            }
        });
    }

    private void instantiate(Reference constructor) {
        String name = constructor.owner();
        if (platform.test(name)) {
            return;
        }
        Set<String> hierarchy = classes.hierarchy(name);
        Set<String> own = new HashSet<>();
        List<String> called = new ArrayList<>();
        for (String type : hierarchy) {
            entry(instances, type).add(name);
            called.addAll(entry(calledMembers, type));
            classes.find(type)
                    .map(ClassFile::members)
                    .ifPresent(members -> (platform.test(type) ? called : own).addAll(members.keySet()));
        }
        called.stream()
                .filter(member -> own.contains(member) && !member.startsWith("<"))
                .forEach(member -> reach(new Reference(name, member), constructor));
    }

    private static Set<String> entry(Map<String, Set<String>> sets, String key) {
        return sets.computeIfAbsent(key, absent -> new HashSet<>());
    }
}

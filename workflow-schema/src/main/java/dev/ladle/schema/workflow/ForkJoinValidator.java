package dev.ladle.schema.workflow;

import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Problem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Checks that each fork has one join of its own and that no node can run twice. It walks each transition once. */
public final class ForkJoinValidator {
    public static final String PROPERTY = "oozie.wf.validate.ForkJoin";

    private final Workflow workflow;
    private final Deque<Runnable> pending = new ArrayDeque<>();
    private final Set<String> visited = new HashSet<>();
    private final Map<String, Route> firstRoutes = new HashMap<>();
    private final Map<String, String> forkOfJoin = new HashMap<>();
    private final Map<String, Set<String>> joinsOfFork = new HashMap<>();

    private ForkJoinValidator(Workflow workflow) {
        this.workflow = workflow;
    }

    /** False when the job's properties turn these checks off. */
    public static boolean enabled(Map<String, String> properties) {
        return OozieJobPropertyRules.isTrue(properties, PROPERTY, true);
    }

    /** The first fault in a workflow that passed {@link WorkflowGraphValidator#check}, or none. */
    public static List<Problem> check(Workflow workflow) {
        try {
            new ForkJoinValidator(workflow).walk();
            return List.of();
        } catch (DefinitionException e) {
            return List.of(Problem.of(e));
        }
    }

    /**
     * How the walk came to a node.
     *
     * @param decision the outermost decision passed
     * @param ok whether no error transition was taken
     */
    private record Route(Optional<String> fork, Optional<String> decision, boolean ok) {}

    private void walk() {
        follow(workflow.start(), new Route(Optional.empty(), Optional.empty(), true));
        while (!pending.isEmpty()) {
            pending.pop().run();
        }
    }

    private void follow(WorkflowNode from, Route route) {
        List<String> targets = from.targets();
        for (int i = targets.size() - 1; i >= 0; i--) {
            WorkflowNode target = workflow.node(targets.get(i));
            boolean error = from instanceof WorkflowNode.Action && i == 1;
            Route next = error ? new Route(route.fork(), route.decision(), false) : route;
            pending.push(() -> visit(from, target, next));
        }
    }

    private void visit(WorkflowNode from, WorkflowNode node, Route route) {
        if (node instanceof WorkflowNode.Join join) {
            pair(join, route);
        } else if (node instanceof WorkflowNode.End && route.fork().isPresent()) {
            throw fault(
                    from,
                    from.name() + " leads to the end from inside the fork "
                            + route.fork().get() + "; lead it to the fork's join or to a kill node");
        } else if (!node.targets().isEmpty()) {
            requireRunsOnce(node, route);
            if (visited.add(node.name())) {
                enter(node, route);
            }
        }
    }

    private void enter(WorkflowNode node, Route route) {
        if (node instanceof WorkflowNode.Fork fork) {
            requireDistinctPaths(fork);
            pending.push(() -> follow(onlyJoin(fork), route));
            follow(fork, new Route(Optional.of(fork.name()), route.decision(), route.ok()));
        } else if (node instanceof WorkflowNode.Decision && route.decision().isEmpty()) {
            follow(node, new Route(route.fork(), Optional.of(node.name()), route.ok()));
        } else {
            follow(node, route);
        }
    }

    // Two ways to a node are safe only when one decision chooses between them. Error paths may meet.
    private void requireRunsOnce(WorkflowNode node, Route route) {
        if (route.ok()) {
            Route earlier = firstRoutes.putIfAbsent(node.name(), route);
            if (earlier != null
                    && (route.decision().isEmpty() || !route.decision().equals(earlier.decision()))) {
                throw fault(
                        node,
                        node.name() + " could run twice, because more than one path leads to it; join them first");
            }
        }
    }

    private void requireDistinctPaths(WorkflowNode.Fork fork) {
        var seen = new HashSet<String>();
        for (String path : fork.paths()) {
            WorkflowNode target = workflow.node(path);
            if (!seen.add(path) && !(target instanceof WorkflowNode.Join || target instanceof WorkflowNode.Kill)) {
                throw fault(fork, "the fork " + fork.name() + " starts " + path + " twice");
            }
        }
    }

    private void pair(WorkflowNode.Join join, Route route) {
        String fork =
                route.fork().orElseThrow(() -> fault(join, "the join " + join.name() + " is reached without a fork"));
        String owner = forkOfJoin.computeIfAbsent(join.name(), name -> fork);
        if (!owner.equals(fork)) {
            throw fault(
                    join,
                    "the forks " + owner + " and " + fork + " share the join " + join.name() + "; give each its own");
        }
        joinsOfFork.computeIfAbsent(fork, name -> new TreeSet<>()).add(join.name());
    }

    private WorkflowNode onlyJoin(WorkflowNode.Fork fork) {
        Set<String> joins = joinsOfFork.getOrDefault(fork.name(), Set.of());
        if (joins.size() != 1) {
            throw fault(
                    fork,
                    "the paths of the fork " + fork.name() + " must meet in one join, but reach "
                            + (joins.isEmpty() ? "none" : String.join(" and ", joins)));
        }
        return workflow.node(joins.iterator().next());
    }

    private static DefinitionException fault(WorkflowNode node, String problem) {
        return new DefinitionException(node.place(), problem);
    }
}

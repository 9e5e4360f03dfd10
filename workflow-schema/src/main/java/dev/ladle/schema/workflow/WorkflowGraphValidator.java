package dev.ladle.schema.workflow;

import dev.ladle.schema.xml.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The checks that every workflow must pass. As in Oozie, nodes that the start cannot reach are not looked at. */
public final class WorkflowGraphValidator {
    public static final int MAX_NAME_LENGTH = 128;

    private WorkflowGraphValidator() {}

    /** Finds transitions to nodes that do not exist, names that are too long, and a cycle. */
    public static List<Problem> check(Workflow workflow) {
        var problems = new ArrayList<Problem>();
        for (WorkflowNode node : reachable(workflow)) {
            if (node.name().length() > MAX_NAME_LENGTH) {
                problems.add(Problem.error(
                        node.place(),
                        "the node's name is longer than the limit of " + MAX_NAME_LENGTH + " characters"));
            }
            node.targets().stream()
                    .distinct()
                    .filter(target -> !workflow.nodes().containsKey(target))
                    .forEach(target -> problems.add(Problem.error(
                            node.place(),
                            (node instanceof WorkflowNode.Start ? "<start>" : node.name()) + " leads to " + target
                                    + ", but there is no node of that name")));
        }
        cycle(workflow).ifPresent(problems::add);
        return problems;
    }

    /** The nodes that a run can come to, in document order. */
    public static List<WorkflowNode> reachable(Workflow workflow) {
        Set<String> names = from(workflow, WorkflowNode.Start.NAME);
        return workflow.nodes().values().stream()
                .filter(node -> names.contains(node.name()))
                .toList();
    }

    /** The names of a node and of all nodes that can follow it. */
    public static Set<String> from(Workflow workflow, String first) {
        var seen = new LinkedHashSet<>(List.of(first));
        var pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            for (String target : workflow.node(pending.remove()).targets()) {
                if (workflow.nodes().containsKey(target) && seen.add(target)) {
                    pending.add(target);
                }
            }
        }
        return seen;
    }

    private record Step(WorkflowNode node, Iterator<String> targets) {
        Step(WorkflowNode node) {
            this(node, node.targets().iterator());
        }
    }

    private static Optional<Problem> cycle(Workflow workflow) {
        Deque<Step> path = new ArrayDeque<>(List.of(new Step(workflow.start())));
        var onPath = new LinkedHashSet<String>();
        var finished = new HashSet<String>();
        while (!path.isEmpty()) {
            Step step = path.element();
            if (!step.targets().hasNext()) {
                onPath.remove(step.node().name());
                finished.add(path.pop().node().name());
                continue;
            }
            String target = step.targets().next();
            if (onPath.contains(target)) {
                List<String> loop =
                        onPath.stream().dropWhile(name -> !name.equals(target)).toList();
                String shown = String.join(" -> ", loop.subList(0, Math.min(loop.size(), 20)));
                return Optional.of(Problem.error(
                        step.node().place(),
                        "a workflow cannot loop, but " + shown + (loop.size() > 20 ? " -> ..." : "") + " -> " + target
                                + " does"));
            }
            if (workflow.nodes().containsKey(target) && !finished.contains(target)) {
                onPath.add(target);
                path.push(new Step(workflow.node(target)));
            }
        }
        return Optional.empty();
    }
}

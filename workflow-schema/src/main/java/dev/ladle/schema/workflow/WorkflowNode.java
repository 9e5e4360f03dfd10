package dev.ladle.schema.workflow;

import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A step of a workflow. Its texts are as written: expressions are evaluated when the node starts. */
public sealed interface WorkflowNode {
    String name();

    Place place();

    /** The names of the nodes that can come next; none after a node that ends the run. */
    default List<String> targets() {
        return List.of();
    }

    /** Where a run begins. */
    record Start(String to, Place place) implements WorkflowNode {
        public static final String NAME = ":start:";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public List<String> targets() {
            return List.of(to);
        }
    }

    /**
     * A piece of work.
     *
     * @param body the element that says what to do, such as {@code <sqoop>}
     * @param credentials the names in {@code cred}
     */
    record Action(
            String name,
            Element body,
            String ok,
            String error,
            RetryAttributes retry,
            List<String> credentials,
            Optional<Element> sla,
            Place place)
            implements WorkflowNode {
        public Action {
            credentials = List.copyOf(credentials);
        }

        public String type() {
            return body.name();
        }

        @Override
        public List<String> targets() {
            return List.of(ok, error);
        }

        @Override
        public String toString() {
            return type() + " action " + name;
        }
    }

    /** Goes on to the first case that holds. */
    record Decision(String name, List<Case> cases, String otherwise, Place place) implements WorkflowNode {
        public Decision {
            cases = List.copyOf(cases);
        }

        @Override
        public List<String> targets() {
            return Stream.concat(cases.stream().map(Case::to), Stream.of(otherwise))
                    .toList();
        }
    }

    /** One branch of a decision. */
    record Case(String predicate, String to, Place place) {}

    /** Starts all its paths at once. */
    record Fork(String name, List<String> paths, Place place) implements WorkflowNode {
        public Fork {
            paths = List.copyOf(paths);
        }

        @Override
        public List<String> targets() {
            return paths;
        }
    }

    /** Waits for all paths of its fork. */
    record Join(String name, String to, Place place) implements WorkflowNode {
        @Override
        public List<String> targets() {
            return List.of(to);
        }
    }

    /** Ends the run as KILLED. */
    record Kill(String name, String message, Place place) implements WorkflowNode {}

    /** Ends the run as SUCCEEDED. */
    record End(String name, Place place) implements WorkflowNode {}
}

package dev.ladle.engine.workflow;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a workflow inherits from the runs that started it.
 *
 * @param step what the run stands for, such as a coordinator's instance; see {@link Origin}
 * @param callers the definitions of the workflows above it, outermost first
 * @param global the {@code <global>} that it inherits
 * @param secrets the passwords of its callers and sub-workflows, which it may hold under other names
 */
record ParentContext(String step, List<String> callers, SharedActionElements global, List<String> secrets) {
    /** For a workflow that no run has started, until it has its id. */
    static final ParentContext NONE = first("");

    static ParentContext first(String step) {
        return new ParentContext(step, List.of(), SharedActionElements.NONE, List.of());
    }

    ParentContext knowing(List<String> moreSecrets) {
        return new ParentContext(
                step,
                callers,
                global,
                Stream.concat(secrets.stream(), moreSecrets.stream()).distinct().toList());
    }

    @Override
    public String toString() {
        return step;
    }
}

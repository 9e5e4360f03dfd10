package dev.ladle.basic.program;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.schema.xml.Element;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An action that runs one program, as a child process or in a container. It only translates its element into a {@link
 * Program}, and the program's end into a result. {@link ProgramLauncher} does the rest.
 */
public interface ProgramAction extends ActionType {
    /** Is called before {@code <prepare>} runs, and not by a process that only attaches to the program. */
    Program program(ProgramLauncher launcher);

    /**
     * Is called once the program has ended, perhaps in another process than {@link #program}.
     *
     * @throws dev.ladle.engine.action.ActionException if the program failed. The applications that it submitted are
     *     then killed
     */
    ActionResult result(ProgramResult result, ActionContext context);

    @Override
    default ActionResult run(ActionContext context) {
        return new ProgramLauncher(context).run(this);
    }

    @Override
    default boolean launchesJob() {
        return true;
    }

    @Override
    default Optional<ActionResult> attach(ActionContext context) {
        return new ProgramLauncher(context).attach(this);
    }

    @Override
    default List<Replacement> replacements(Element body, Map<String, String> configuration, Workplace workplace) {
        return ProgramEnvironment.replacements(
                body, configuration, workplace.files().remap());
    }
}

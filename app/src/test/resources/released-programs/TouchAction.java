import dev.ladle.engine.action.*;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.*;
import dev.ladle.schema.xml.Element;
import java.util.*;

// An action type that uses all that docs/embedding.md of 0.1.0 lists for one. Never edit it.
public final class TouchAction implements ActionType {
    public String name() {
        return "touch";
    }

    public List<String> describe(Element body, Map<String, String> configuration) {
        return body.childTexts("path");
    }

    public ActionResult run(ActionContext context) {
        String path = context.workplace().files().resolve(context.body().requiredChild("path").text()).toString();
        if (context.configuration().containsKey(context.origin().pass())) {
            throw new LadleException("already done");
        }
        context.workplace().cancellation().throwIfRequested();
        List<String> results = context.workplace().tasks().run(new TaskJob("touch", Touch.class, List.of(path), 1, true));
        return ActionResult.withData(Map.of("path", results.get(0)));
    }

    public static final class Touch implements Task {
        public String run(String input, TaskContext context) {
            context.monitor().rows(1);
            return input;
        }
    }
}

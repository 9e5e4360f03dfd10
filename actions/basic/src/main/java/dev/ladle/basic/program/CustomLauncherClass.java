package dev.ladle.basic.program;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.xml.Element;
import java.util.List;
import java.util.Map;

/**
 * Refuses a class that is to replace Oozie's launcher for an action. To ignore it would leave out whatever the class adds
 * or changes, and the action would still succeed.
 */
final class CustomLauncherClass {
    private static final String SETTING = "oozie.launcher.action.main.class";
    private static final String REFUSAL = SETTING + " is not supported. Such a class extends or replaces one of Oozie's"
            + " own launchers, and Ladle runs the action without them. Remove the property if the class adds nothing, or"
            + " else move its work to a java action";

    private CustomLauncherClass() {}

    static List<Finding> check(Element body, Map<String, String> configuration) {
        return configuration.containsKey(SETTING)
                ? List.of(Finding.unsupported(body.place(), SETTING, REFUSAL))
                : List.of();
    }

    static void refuse(Map<String, String> configuration) {
        if (configuration.containsKey(SETTING)) {
            throw new LadleException(REFUSAL);
        }
    }
}

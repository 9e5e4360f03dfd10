package dev.ladle.engine.workflow;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.xml.Element;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses a class that is to replace Oozie's launcher for an action. To ignore it would leave out whatever the class adds
 * or changes, and the action would still succeed.
 */
final class CustomLauncherClass {
    private static final String SETTING = "oozie.launcher.action.main.class";
    private static final String REFUSAL = SETTING + " is not supported. Such a class extends or replaces one of Oozie's"
            + " own launchers, and Ladle runs the action without them. Remove the property if the class adds nothing, or"
            + " else move its work to a java action";

    /** For each type of action that has a launcher, Oozie's own. Naming one of these changes nothing. */
    private static final Map<String, Set<String>> OOZIES_OWN = Map.of(
            "java", Set.of("JavaMain"),
            "shell", Set.of("ShellMain"),
            "spark", Set.of("SparkMain"),
            "pig", Set.of("PigMain"),
            "distcp", Set.of("DistcpMain"),
            "map-reduce", Set.of("MapReduceMain", "StreamingMain"),
            "sqoop", Set.of("SqoopMain"),
            "hive", Set.of("HiveMain", "Hive2Main"),
            "hive2", Set.of("Hive2Main"));

    private CustomLauncherClass() {}

    static List<Finding> check(Element body, Map<String, String> configuration) {
        return isNamed(body, configuration) ? List.of(Finding.unsupported(body.place(), SETTING, REFUSAL)) : List.of();
    }

    static void refuse(Element body, Map<String, String> configuration) {
        if (isNamed(body, configuration)) {
            throw new LadleException(REFUSAL);
        }
    }

    private static boolean isNamed(Element body, Map<String, String> configuration) {
        String name = configuration.get(SETTING);
        Set<String> own = OOZIES_OWN.get(body.name());
        return name != null
                && own != null
                && !own.contains(name.strip().replace("org.apache.oozie.action.hadoop.", ""));
    }
}

package dev.ladle.hive.action;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.hive.session.HiveException;
import dev.ladle.hive.session.HiveSession;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The settings that a session starts with. Their values travel as variables, because Hive would cut a SET statement at
 * two dashes.
 *
 * @param required those that the action itself asks for. The others come from shared files, and Hive may refuse them
 */
record HiveSessionSettings(Map<String, String> values, Set<String> required) {
    /** What concerns Ladle, Oozie's launcher, or the set-up of Hive's own servers. */
    private static final Pattern NOT_FOR_SESSIONS = Pattern.compile("(oozie|ladle|sqoop|hcat|hive2|javax\\.jdo"
            + "|datanucleus|metastore|fs\\.default\\w*|hive\\.(server2|metastore|zookeeper|security|cluster|hwi"
            + "|compactor|llap\\.daemon|users|conf|aux|querylog|downloaded|exec\\.(local\\.)?scratchdir))(\\..*)?");

    private static final Pattern NAME = Pattern.compile("(?!.*--)[\\w.-]+");
    private static final String VARIABLE_PREFIX = "ladle.setting.";

    HiveSessionSettings {
        values = new TreeMap<>(values);
    }

    /** Those of an action's properties that a session can act on. */
    static Map<String, String> among(Map<String, String> configuration) {
        Map<String, String> values = new HashMap<>(configuration);
        values.keySet()
                .removeIf(name -> NOT_FOR_SESSIONS.matcher(name).matches()
                        || !NAME.matcher(name).matches());
        return values;
    }

    Map<String, String> asVariables() {
        Map<String, String> variables = new HashMap<>();
        values.forEach((name, value) -> variables.put(VARIABLE_PREFIX + name, value));
        return variables;
    }

    /** The session must have been opened with {@link #asVariables}. */
    void apply(HiveSession hive, Monitor monitor) {
        for (String name : values.keySet()) {
            if (!NAME.matcher(name).matches()) {
                throw new LadleException("'" + name + "' is not the name of a Hive setting");
            }
            try {
                hive.lookUp("SET " + name + "=${hivevar:" + VARIABLE_PREFIX + name + "}");
            } catch (HiveException e) {
                String refusal = "Hive does not take the setting " + name + ": " + e.getMessage();
                if (required.contains(name) || !e.answered()) {
                    throw new LadleException(refusal, e);
                }
                monitor.warn(refusal);
            }
        }
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }
}

package dev.ladle.hive.action;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.session.HiveException;
import dev.ladle.hive.session.HiveSession;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stops a statement that names a variable without a value. Hive would leave the name in place, and inside a string that
 * makes a valid statement with a wrong result.
 */
final class UnsetVariableCheck {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:(hivevar|hiveconf):)?([\\w.-]+)}");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?:(hivevar|hiveconf):)?([\\w.-]+)\\s*=");
    private static final String SWITCH = "hive.variable.substitute";

    private final HiveSession hive;
    private final Set<String> defined = new HashSet<>();

    /** The latest SET of each variable, until that is used. Its value may name a variable that gets its own later. */
    private final Map<String, ScriptStatement> unchecked = new HashMap<>();

    UnsetVariableCheck(HiveSession hive) {
        this.hive = hive;
    }

    /** Is given each statement before it runs. */
    void check(ScriptStatement statement) {
        if (!statement.verb().equals("set")) {
            require(statement);
            return;
        }
        Matcher assignment = ASSIGNMENT.matcher(statement.operand());
        if (assignment.lookingAt()) {
            unchecked.put(
                    Objects.requireNonNullElse(assignment.group(1), "hiveconf") + ":" + assignment.group(2), statement);
        }
    }

    private void require(ScriptStatement statement) {
        for (MatchResult reference :
                REFERENCE.matcher(statement.text()).results().toList()) {
            boolean setting = "hiveconf".equals(reference.group(1));
            String name = (setting ? "hiveconf:" : "hivevar:") + reference.group(2);
            if (defined.contains(name) || hasValue(name)) {
                defined.add(name);
                Optional.ofNullable(unchecked.remove(name)).ifPresent(this::require);
            } else if (!hive.lookUp("SET " + SWITCH).equals(List.of(List.of(SWITCH + "=false")))) {
                int line = (int)
                        statement.text().substring(0, reference.end()).lines().count();
                throw new LadleException(statement.place(line) + ": " + reference.group() + " has no value. "
                        + (setting ? "Set it in the script" : "Give it in a <param>")
                        + ", or, if this is plain text, put SET " + SWITCH + "=false before the statement");
            }
        }
    }

    private boolean hasValue(String name) {
        try {
            // Hive leaves out the prefix of a setting.
            return hive.lookUp("SET " + name).stream()
                    .anyMatch(row -> row.get(0).contains("="));
        } catch (HiveException e) {
            if (e.answered()) {
                return false;
            }
            throw e;
        }
    }
}

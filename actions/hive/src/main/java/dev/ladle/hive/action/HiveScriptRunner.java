package dev.ladle.hive.action;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.session.HiveException;
import dev.ladle.hive.session.HiveSession;
import dev.ladle.secrets.SecretNameClassifier;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends statements to Hive in order, and stops at the first that fails. */
record HiveScriptRunner(HiveSession hive, Workplace workplace, ToIntFunction<HiveException> errorCode) {
    private static final int LOGGED_ROWS = 1000;
    private static final Pattern HIVES_LINE = Pattern.compile("(?i)\\bline (\\d{1,9}):-?\\d+ ");

    /** Each finds a name and its value: in a SET, or among a table's properties. */
    private static final List<Pattern> ASSIGNMENTS = List.of(
            Pattern.compile("(?is)^set\\s([^=]++)=(.+)"),
            Pattern.compile("(?<![\\w.-])([\\w.-]++)['\"]\\s*=\\s*('[^']+'|\"[^\"]+\")"));

    void run(List<HiveScriptStatement> statements) {
        UnsetVariableCheck variables = new UnsetVariableCheck(hive);
        for (HiveScriptStatement statement : statements) {
            ASSIGNMENTS.stream()
                    .flatMap(assignment -> assignment.matcher(statement.text()).results())
                    .filter(found -> SecretNameClassifier.isSecret(found.group(1), found.group(2)))
                    .forEach(found -> workplace.conceal(found.group(2)));
            try {
                run(statement, variables);
            } catch (HiveException e) {
                throw new ActionException(Integer.toString(errorCode.applyAsInt(e)), message(statement, e));
            }
        }
    }

    private void run(HiveScriptStatement statement, UnsetVariableCheck variables) {
        if (statement.verb().equals("!echo")) {
            workplace.monitor().info(statement.operand());
            return;
        }
        workplace.monitor().info(statement.place(1) + ":\n" + statement.shown());
        variables.check(statement);
        hive.execute(statement.text(), this::log);
    }

    private int log(ResultSet rows) throws SQLException {
        int columns = rows.getMetaData().getColumnCount();
        int count = 0;
        while (rows.next()) {
            if (++count > LOGGED_ROWS) {
                workplace.monitor().info("(only the first " + LOGGED_ROWS + " rows are shown)");
                break;
            }
            StringJoiner row = new StringJoiner("\t");
            for (int column = 1; column <= columns; column++) {
                row.add(Objects.requireNonNullElse(rows.getString(column), "NULL"));
            }
            workplace.monitor().info(row.toString());
        }
        return count;
    }

    /** Hive counts lines from the start of the statement. */
    private static String message(HiveScriptStatement statement, HiveException failure) {
        Matcher line = HIVES_LINE.matcher(String.valueOf(failure.getMessage()));
        String place = statement.place(line.find() ? Math.max(1, Integer.parseInt(line.group(1))) : 1);
        return place + ": " + line.replaceFirst("") + "\n" + statement.shown();
    }

    /**
     * Stops a statement that names a variable without a value. Hive would leave the name in place, and inside a string that
     * makes a valid statement with a wrong result.
     */
    private static final class UnsetVariableCheck {
        private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:(hivevar|hiveconf):)?([\\w.-]+)}");
        private static final Pattern ASSIGNMENT = Pattern.compile("(?:(hivevar|hiveconf):)?([\\w.-]+)\\s*=");
        private static final String SWITCH = "hive.variable.substitute";

        private final HiveSession hive;
        private final Set<String> defined = new HashSet<>();

        /** The latest SET of each variable, until that is used. Its value may name a variable that gets its own later. */
        private final Map<String, HiveScriptStatement> unchecked = new HashMap<>();

        UnsetVariableCheck(HiveSession hive) {
            this.hive = hive;
        }

        /** Is given each statement before it runs. */
        void check(HiveScriptStatement statement) {
            if (!statement.verb().equals("set")) {
                require(statement);
                return;
            }
            Matcher assignment = ASSIGNMENT.matcher(statement.operand());
            if (assignment.lookingAt()) {
                unchecked.put(
                        Objects.requireNonNullElse(assignment.group(1), "hiveconf") + ":" + assignment.group(2),
                        statement);
            }
        }

        private void require(HiveScriptStatement statement) {
            for (MatchResult reference :
                    REFERENCE.matcher(statement.text()).results().toList()) {
                boolean setting = "hiveconf".equals(reference.group(1));
                String name = (setting ? "hiveconf:" : "hivevar:") + reference.group(2);
                if (defined.contains(name) || hasValue(name)) {
                    defined.add(name);
                    Optional.ofNullable(unchecked.remove(name)).ifPresent(this::require);
                } else if (!hive.lookUp("SET " + SWITCH).equals(List.of(List.of(SWITCH + "=false")))) {
                    int line = (int) statement
                            .text()
                            .substring(0, reference.end())
                            .lines()
                            .count();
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
}

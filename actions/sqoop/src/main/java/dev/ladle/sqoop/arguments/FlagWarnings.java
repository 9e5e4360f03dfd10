package dev.ladle.sqoop.arguments;

import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import java.util.List;
import java.util.regex.Pattern;

/** Flags that are accepted as Sqoop accepted them, but do not do what they seem to. */
final class FlagWarnings {
    private static final Pattern PASTED = Pattern.compile("[\\u00A0\\u2010-\\u201F\\u202F]");

    private FlagWarnings() {}

    static void check(CommandCheck check) {
        SqoopCommand command = check.command();
        command.flags().forEach((flag, value) -> {
            if (flag.type() == FlagValueType.CHAR && value.length() > 1 && !value.startsWith("\\")) {
                check.warn(flag + " takes one character, so " + value + " counts as " + value.charAt(0));
            }
            boolean sql = flag.type() == FlagValueType.SQL || flag.equals(Flag.WHERE);
            if (sql && PASTED.matcher(value.replaceAll("'[^']*'", "")).find()) {
                check.warn(
                        flag
                                + " holds a no-break space, curly quote or typographic dash, as text pasted from a web page does");
            }
        });
        for (List<Flag> ranked : CommandRules.RANKED) {
            List<Flag> given = ranked.stream().filter(command::has).toList();
            given.stream().skip(1).forEach(flag -> check.warn(flag + " has no effect beside " + given.get(0)));
        }
        if (command.has(Flag.DIRECT) && !command.has(Flag.NULL_STRING) && !command.has(Flag.INPUT_NULL_STRING)) {
            check.warn(
                    "--direct has no effect, so NULL is spelled 'null' and not as the database's own tools spell it");
        }
        if (command.has(Flag.WHERE) && command.has(Flag.QUERY)) {
            check.warn("--where has no effect with --query. Put the condition in the query");
        }
        if (command.has(Flag.LAST_VALUE) && !command.has(Flag.INCREMENTAL)) {
            check.warn("--last-value has no effect without --incremental");
        }
        if (command.has(Flag.UPDATE_MODE) && !command.has(Flag.UPDATE_KEY)) {
            check.warn("--update-mode has no effect without --update-key, so all records are inserted");
        }
        if (command.runs(Tool.IMPORT)
                && command.has(Flag.MERGE_KEY)
                && (!command.chooses(Flag.INCREMENTAL, "lastmodified") || command.has(Flag.APPEND))) {
            check.warn("--merge-key merges only with --incremental lastmodified and without --append");
        }
        SqlServerRules.warning(command).ifPresent(check::warn);
    }
}

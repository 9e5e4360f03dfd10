package dev.ladle.sqoop.options;

import dev.ladle.sqoop.arguments.CommandRules;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.FlagValueType;
import dev.ladle.sqoop.arguments.SqlServerRules;
import dev.ladle.sqoop.arguments.SqoopCommand;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.transfer.directory.DirectoryTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Flags that are accepted as Sqoop accepted them, but do not do what they seem to. */
public final class FlagWarnings {
    private static final Pattern PASTED = Pattern.compile("[\\u00A0\\u2010-\\u201F\\u202F]");

    private FlagWarnings() {}

    public static List<String> in(SqoopCommand command) {
        List<String> warnings = new ArrayList<>();
        command.flags().forEach((flag, value) -> {
            if (flag.operand() == FlagValueType.CHAR && value.length() > 1 && !value.startsWith("\\")) {
                warnings.add(flag + " takes one character, so " + value + " counts as " + value.charAt(0));
            }
            boolean sql = flag.operand() == FlagValueType.SQL || flag == Flag.WHERE;
            if (sql && PASTED.matcher(value.replaceAll("'[^']*'", "")).find()) {
                warnings.add(
                        flag
                                + " holds a no-break space, curly quote or typographic dash, as text pasted from a web page does");
            }
        });
        for (List<Flag> ranked : CommandRules.RANKED) {
            List<Flag> given = ranked.stream().filter(command::has).toList();
            given.stream().skip(1).forEach(flag -> warnings.add(flag + " has no effect beside " + given.get(0)));
        }
        if (command.has(Flag.DIRECT) && !command.has(Flag.NULL_STRING) && !command.has(Flag.INPUT_NULL_STRING)) {
            warnings.add(
                    "--direct has no effect, so NULL is spelled 'null' and not as the database's own tools spell it");
        }
        if (command.has(Flag.WHERE) && command.has(Flag.QUERY)) {
            warnings.add("--where has no effect with --query. Put the condition in the query");
        }
        if (command.has(Flag.LAST_VALUE) && !command.has(Flag.INCREMENTAL)) {
            warnings.add("--last-value has no effect without --incremental");
        }
        if (command.has(Flag.UPDATE_MODE) && !command.has(Flag.UPDATE_KEY)) {
            warnings.add("--update-mode has no effect without --update-key, so all records are inserted");
        }
        if (command.tool() == Tool.IMPORT
                && command.has(Flag.MERGE_KEY)
                && ImportFlags.mode(command) != DirectoryTarget.Mode.MERGE) {
            warnings.add("--merge-key merges only with --incremental lastmodified and without --append");
        }
        SqlServerRules.warning(command).ifPresent(warnings::add);
        warnings.addAll(HiveFlags.idle(command));
        return warnings;
    }
}

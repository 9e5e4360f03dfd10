package dev.ladle.sqoop.options;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.source.TableReadOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The flags that say which rows an import reads, and where an export puts its own. */
public final class TableFlags {
    private TableFlags() {}

    public static TableReadOptions source(SqoopCommand command) {
        OptionalLong splitLimit = command.number(Flag.SPLIT_LIMIT);
        return new TableReadOptions(
                command.text(Flag.TABLE),
                command.text(Flag.QUERY),
                command.list(Flag.COLUMNS),
                where(command),
                command.filled(Flag.SPLIT_BY),
                command.filled(Flag.BOUNDARY_QUERY),
                command.mappers(),
                splitLimit.orElse(0) > 0 ? splitLimit : OptionalLong.empty(),
                javaTypes(command),
                new ReadThrottle(limit(command, Flag.MAX_READERS), limit(command, Flag.MAX_CONNECTIONS)));
    }

    public static TargetTable target(SqoopCommand command) {
        if (command.has(Flag.STAGING_TABLE)
                && command.required(Flag.STAGING_TABLE).equalsIgnoreCase(command.required(Flag.TABLE))) {
            throw new LadleException(Flag.STAGING_TABLE + " must not be the table that is being loaded");
        }
        return new TargetTable(
                command.text(Flag.TABLE),
                command.text(Flag.CALL),
                command.list(Flag.COLUMNS),
                command.list(Flag.UPDATE_KEY),
                command.has(Flag.UPDATE_KEY) && command.chooses(Flag.UPDATE_MODE, "allowinsert"),
                command.text(Flag.STAGING_TABLE),
                command.has(Flag.CLEAR_STAGING_TABLE),
                javaTypes(command),
                replaced(command));
    }

    /** The condition for the target's rows that are deleted. An import's {@code --where} is about its source. */
    public static Optional<String> replaced(SqoopCommand command) {
        Optional<String> chosen =
                command.tool().kind() == Tool.Kind.EXPORTS ? command.text(Flag.WHERE) : Optional.empty();
        return Optional.of(chosen.orElse(TargetTable.ALL_ROWS)).filter(any -> command.has(Flag.REPLACE_ROWS));
    }

    private static int limit(SqoopCommand command, Flag flag) {
        return Math.toIntExact(command.number(flag).orElse(Integer.MAX_VALUE));
    }

    /** As in Sqoop, a query's own WHERE clause is the only one. */
    private static Optional<String> where(SqoopCommand command) {
        return command.filled(Flag.WHERE).filter(condition -> !command.has(Flag.QUERY));
    }

    public static Map<String, String> javaTypes(SqoopCommand command) {
        Map<String, String> types = new HashMap<>();
        for (String mapping : command.list(Flag.MAP_COLUMN_JAVA)) {
            int equals = mapping.lastIndexOf('=');
            if (equals < 1 || equals == mapping.length() - 1) {
                throw new LadleException(Flag.MAP_COLUMN_JAVA + " takes column=Type pairs, not '" + mapping + "'");
            }
            types.put(
                    mapping.substring(0, equals).strip(),
                    mapping.substring(equals + 1).strip());
        }
        return types;
    }
}

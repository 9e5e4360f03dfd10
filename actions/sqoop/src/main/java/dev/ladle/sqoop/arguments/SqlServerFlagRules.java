package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.database.sqlserver.JtdsDialect;
import dev.ladle.transfer.database.sqlserver.SqlServerDialect;
import dev.ladle.transfer.database.sqlserver.TableHints;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for the flags of Sqoop's SQL Server connector. */
public final class SqlServerFlagRules {
    private SqlServerFlagRules() {}

    /** Refuses SQL Server's flags for any other database. The command must have its URL. */
    public static void checkDatabase(SqoopCommand command) {
        String url = command.required(Flag.CONNECT).strip();
        boolean sqlServer = new SqlServerDialect().serves(url) || new JtdsDialect().serves(url);
        for (Flag flag : List.of(Flag.TABLE_HINTS, Flag.IDENTITY_INSERT)) {
            if (command.has(flag) && !sqlServer) {
                throw new LadleException(flag + " is only for SQL Server");
            }
        }
    }

    static void checkHints(SqoopCommand command) {
        usedHints(command).ifPresent(hints -> parse(command, hints));
    }

    /** The hints, if the command is of a kind in which Sqoop uses them. */
    public static Optional<String> usedHints(SqoopCommand command) {
        return command.text(Flag.TABLE_HINTS)
                .filter(hints -> flagWithoutHints(command).isEmpty());
    }

    /** What a user should know about the hints of a command that has passed the rules. */
    public static Optional<String> warning(SqoopCommand command) {
        if (usedHints(command).isEmpty()) {
            return flagWithoutHints(command)
                    .filter(flag -> command.has(Flag.TABLE_HINTS))
                    .map(flag -> Flag.TABLE_HINTS + " has no effect with " + flag);
        }
        return parse(command, command.required(Flag.TABLE_HINTS))
                .dirtyRead()
                .map(hint -> Flag.TABLE_HINTS + " " + hint
                        + " reads rows that are not committed, and can miss or repeat rows that are being changed");
    }

    private static Optional<Flag> flagWithoutHints(SqoopCommand command) {
        return Stream.of(Flag.QUERY, Flag.UPDATE_KEY, Flag.CALL)
                .filter(command::has)
                .findFirst();
    }

    private static TableHints parse(SqoopCommand command, String hints) {
        boolean exports = command.tool().kind() == Tool.Kind.EXPORTS;
        return exports ? TableHints.forInserting(hints) : TableHints.forReading(hints);
    }
}

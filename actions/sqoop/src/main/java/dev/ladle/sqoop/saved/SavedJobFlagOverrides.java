package dev.ladle.sqoop.saved;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.secrets.SecretNameClassifier;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.options.JdbcDriverProperties;
import dev.ladle.sqoop.options.ServerAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Applies the flags that follow {@code job --exec NAME --} or {@code job --update NAME --} to a saved command. */
public final class SavedJobFlagOverrides {
    /** With another value for one of these, the job's cursor would no longer say which rows have been read. */
    private static final List<Flag> SELECTING = List.of(
            Flag.TABLE, Flag.SCHEMA, Flag.QUERY, Flag.WHERE, Flag.BOUNDARY_QUERY, Flag.CHECK_COLUMN, Flag.INCREMENTAL);

    private SavedJobFlagOverrides() {}

    /** Refuses overrides that would send a password of the saved command to another server. */
    public static SqoopCommand apply(SqoopCommand saved, SqoopCommand overrides, ConnectorRegistry connectors) {
        Map<Flag, String> flags = new LinkedHashMap<>(spelledOut(saved).flags());
        SqoopFlagRules.interchangeable(connectors).stream()
                .filter(alternatives -> alternatives.stream().anyMatch(overrides::has))
                .forEach(alternatives -> alternatives.forEach(flags::remove));
        flags.putAll(overrides.flags());
        List<Argument> trailing = Stream.concat(saved.trailing().stream(), overrides.trailing().stream())
                .toList();
        SqoopCommand changed =
                new SqoopCommand(saved.tool(), saved.generic().with(overrides.generic()), flags, trailing);
        for (Flag flag : flags.keySet()) {
            if (!overrides.has(flag)
                    && sendsPassword(saved, flag)
                    && !servers(saved, flag.group()).equals(servers(changed, flag.group()))) {
                throw new LadleException("The stored " + flag + " is not sent to another server. Give "
                        + (flag.equals(Flag.PASSWORD)
                                ? "that server's password too, with -P, --password-file or --password"
                                : flag + " for that server too"));
            }
        }
        return changed;
    }

    /** The first flag by which a run selects other rows than its job does. */
    public static Optional<Flag> selectingOtherRows(SqoopCommand saved, SqoopCommand run) {
        return SELECTING.stream()
                .filter(flag -> !saved.text(flag).equals(run.text(flag)))
                .findFirst();
    }

    /** A password file or alias is the user's own, and applies to any server, as in Sqoop. A key store's password stays here. */
    private static boolean sendsPassword(SqoopCommand command, Flag flag) {
        if (flag.equals(Flag.CONNECTION_PARAMS)) {
            return driverParameters(command).entrySet().stream()
                    .anyMatch(parameter -> SecretNameClassifier.isSecret(parameter.getKey(), parameter.getValue()));
        }
        return flag.type() == FlagValueType.SECRET
                && command.filled(flag).isPresent()
                && !flag.name().contains("store-");
    }

    /** Where the passwords of a group of flags go. A connector names its server by a URL, or as {@code --cassandra-host} does. */
    private static Map<Flag, Object> servers(SqoopCommand command, FlagGroup group) {
        Map<Flag, Object> servers = new HashMap<>();
        command.flags().forEach((flag, value) -> {
            if (flag.type() == FlagValueType.URL) {
                servers.put(
                        flag,
                        ServerAddress.of(value, flag.equals(Flag.CONNECT) ? driverParameters(command) : Map.of()));
            } else if (flag.name().endsWith("-host") || flag.name().endsWith("-port")) {
                servers.put(flag, Set.copyOf(command.list(flag)));
            }
        });
        servers.keySet().removeIf(flag -> !flag.group().equals(group));
        return servers;
    }

    private static Map<String, String> driverParameters(SqoopCommand command) {
        return command.text(Flag.CONNECTION_PARAMS)
                .map(JdbcDriverProperties::parse)
                .orElse(Map.of());
    }

    /** {@code --mysql-delimiters} outweighs the flags beside it, but must not outweigh an override. */
    private static SqoopCommand spelledOut(SqoopCommand saved) {
        return saved.has(Flag.MYSQL_DELIMITERS)
                ? saved.without(Flag.MYSQL_DELIMITERS, Flag.ENCLOSED_BY)
                        .with(Flag.FIELDS_TERMINATED_BY, ",")
                        .with(Flag.LINES_TERMINATED_BY, "\\n")
                        .with(Flag.OPTIONALLY_ENCLOSED_BY, "'")
                        .with(Flag.ESCAPED_BY, "\\")
                : saved;
    }
}

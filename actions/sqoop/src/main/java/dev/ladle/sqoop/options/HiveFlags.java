package dev.ladle.sqoop.options;

import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.FlagGroup;
import dev.ladle.sqoop.arguments.HiveRules;
import dev.ladle.sqoop.arguments.SqoopCommand;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The flags that name a Hive table, its partition and its types. Hive's names are in lower case. */
public final class HiveFlags {
    private static final List<Flag> NOT_FOR_HCATALOG =
            List.of(Flag.HIVE_OVERWRITE, Flag.CREATE_HIVE_TABLE, Flag.HIVE_TABLE, Flag.HIVE_DATABASE);

    private HiveFlags() {}

    /** The table's name without its database. */
    public static String table(SqoopCommand command) {
        String name = givenTable(command);
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** Absent for the session's own. As in Sqoop, a table's name may hold its database's. */
    public static Optional<String> database(SqoopCommand command) {
        Flag flag = command.has(Flag.HCATALOG_TABLE) ? Flag.HCATALOG_DATABASE : Flag.HIVE_DATABASE;
        Optional<String> stated = command.text(flag).map(HiveFlags::name);
        String table = givenTable(command);
        Optional<String> prefix =
                Optional.of(table.lastIndexOf('.')).filter(dot -> dot >= 0).map(dot -> table.substring(0, dot));
        boolean sourceName = !command.has(Flag.HCATALOG_TABLE) && !command.has(Flag.HIVE_TABLE);
        if (stated.isPresent() && prefix.isPresent() && !stated.equals(prefix) && !sourceName) {
            throw new LadleException("The Hive table " + table + " names another database than " + flag + " does");
        }
        return stated.or(() -> prefix);
    }

    /** Whether two commands may well write to one table. */
    public static boolean sameTable(SqoopCommand one, SqoopCommand other) {
        return HiveRules.applyTo(one)
                && HiveRules.applyTo(other)
                && table(one).equals(table(other))
                && (database(one).isEmpty()
                        || database(other).isEmpty()
                        || database(one).equals(database(other)));
    }

    /** The partition keys that have one value for all rows, in the order given. */
    public static Map<String, String> partition(SqoopCommand command) {
        Map<String, String> values = new LinkedHashMap<>();
        if (command.has(Flag.HCATALOG_TABLE) && command.has(Flag.HCATALOG_PARTITION_KEYS)) {
            String[] keys = command.required(Flag.HCATALOG_PARTITION_KEYS).split(",", -1);
            String[] given = command.required(Flag.HCATALOG_PARTITION_VALUES).split(",", -1);
            for (int i = 0; i < Math.min(keys.length, given.length); i++) {
                values.put(name(keys[i]), given[i].strip());
            }
            if (values.size() != keys.length || keys.length != given.length) {
                throw new LadleException(Flag.HCATALOG_PARTITION_VALUES + " must hold one value for each of "
                        + Flag.HCATALOG_PARTITION_KEYS + ", and no key may be named twice");
            }
        } else if (command.has(Flag.HIVE_PARTITION_KEY)) {
            values.put(
                    name(command.required(Flag.HIVE_PARTITION_KEY)),
                    command.text(Flag.HIVE_PARTITION_VALUE).orElse(""));
        }
        return values;
    }

    /** {@code --map-column-hive}. A type's comma may stand as it is, or as {@code %2C}, which Sqoop needed. */
    public static Map<String, String> types(SqoopCommand command) {
        Map<String, String> types = new LinkedHashMap<>();
        for (String mapping : command.text(Flag.MAP_COLUMN_HIVE).orElse("").split(",(?![^()]*\\))", -1)) {
            int equals = mapping.lastIndexOf('=');
            if (equals > 0 && equals < mapping.length() - 1) {
                String type = mapping.substring(equals + 1).replaceAll("%(?!\\p{XDigit}{2})", "%25");
                types.put(
                        name(mapping.substring(0, equals)),
                        URLDecoder.decode(type, StandardCharsets.UTF_8).strip());
            } else if (!mapping.isBlank()) {
                throw new LadleException(Flag.MAP_COLUMN_HIVE + " takes column=TYPE pairs, not '" + mapping + "'");
            }
        }
        return types;
    }

    /** Warnings for the Hive flags that Sqoop accepted without acting on them. */
    static List<String> idle(SqoopCommand command) {
        boolean catalog = command.has(Flag.HCATALOG_TABLE);
        List<String> warnings = new ArrayList<>();
        for (Flag flag : command.flags().keySet()) {
            if (flag.topic() == FlagGroup.HCATALOG && !catalog) {
                warnings.add(flag + " has no effect without " + Flag.HCATALOG_TABLE);
            } else if (flag.topic() == FlagGroup.HIVE
                    && (catalog ? NOT_FOR_HCATALOG.contains(flag) : !HiveRules.applyTo(command))) {
                warnings.add(flag + " has no effect without " + Flag.HIVE_IMPORT);
            }
        }
        if (catalog && command.has(Flag.HCATALOG_PARTITION_KEYS) && command.has(Flag.HIVE_PARTITION_KEY)) {
            warnings.add(Flag.HIVE_PARTITION_KEY + " has no effect beside " + Flag.HCATALOG_PARTITION_KEYS);
        }
        return warnings;
    }

    private static String givenTable(SqoopCommand command) {
        return name(command.text(Flag.HCATALOG_TABLE)
                .or(() -> command.text(Flag.HIVE_TABLE))
                .orElseGet(() -> command.required(Flag.TABLE)));
    }

    private static String name(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }
}

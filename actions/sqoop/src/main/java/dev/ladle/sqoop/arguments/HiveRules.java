package dev.ladle.sqoop.arguments;

import static dev.ladle.sqoop.arguments.Flag.AS_AVRODATAFILE;
import static dev.ladle.sqoop.arguments.Flag.AS_SEQUENCEFILE;
import static dev.ladle.sqoop.arguments.Flag.CREATE_HCATALOG_TABLE;
import static dev.ladle.sqoop.arguments.Flag.DROP_AND_CREATE_HCATALOG_TABLE;
import static dev.ladle.sqoop.arguments.Flag.EXPORT_DIR;
import static dev.ladle.sqoop.arguments.Flag.EXTERNAL_TABLE_DIR;
import static dev.ladle.sqoop.arguments.Flag.HCATALOG_PARTITION_KEYS;
import static dev.ladle.sqoop.arguments.Flag.HCATALOG_PARTITION_VALUES;
import static dev.ladle.sqoop.arguments.Flag.HCATALOG_TABLE;
import static dev.ladle.sqoop.arguments.Flag.HIVE_IMPORT;
import static dev.ladle.sqoop.arguments.Flag.HIVE_PARTITION_KEY;
import static dev.ladle.sqoop.arguments.Flag.HIVE_PARTITION_VALUE;
import static dev.ladle.sqoop.arguments.Flag.HIVE_TABLE;
import static dev.ladle.sqoop.arguments.Flag.HS2_KEYTAB;
import static dev.ladle.sqoop.arguments.Flag.HS2_USER;
import static dev.ladle.sqoop.arguments.Flag.INCREMENTAL;
import static dev.ladle.sqoop.arguments.Flag.MERGE_KEY;
import static dev.ladle.sqoop.arguments.Flag.QUERY;
import static dev.ladle.sqoop.arguments.Flag.TARGET_DIR;
import static dev.ladle.sqoop.arguments.Flag.WAREHOUSE_DIR;

import dev.ladle.engine.error.LadleException;
import java.util.List;

/** The {@link CommandRules} of commands that name a Hive table. */
public final class HiveRules {
    private HiveRules() {}

    /** Whether the command writes, reads or creates a Hive table. Its other Hive flags count only then. */
    public static boolean applyTo(SqoopCommand command) {
        return command.has(HIVE_IMPORT) || command.has(HCATALOG_TABLE) || command.tool() == Tool.CREATE_HIVE_TABLE;
    }

    static void checkCombinations(SqoopCommand command) {
        CommandRules.exclude(command, HIVE_IMPORT, HCATALOG_TABLE, AS_AVRODATAFILE, AS_SEQUENCEFILE);
        CommandRules.exclude(
                command, HCATALOG_TABLE, AS_AVRODATAFILE, AS_SEQUENCEFILE, TARGET_DIR, WAREHOUSE_DIR, EXPORT_DIR);
        CommandRules.exclude(command, DROP_AND_CREATE_HCATALOG_TABLE, CREATE_HCATALOG_TABLE, INCREMENTAL);
        if (applyTo(command) && command.chooses(INCREMENTAL, "lastmodified") && command.has(MERGE_KEY)) {
            throw new LadleException(
                    MERGE_KEY + " cannot merge into a Hive table. Merge into a directory with " + TARGET_DIR
                            + " and put an external table over it, or leave the key out to add each version of a row");
        }
        if (command.tool() == Tool.IMPORT_ALL_TABLES && command.has(HIVE_IMPORT)) {
            for (Flag flag : List.of(HIVE_TABLE, EXTERNAL_TABLE_DIR)) {
                if (command.has(flag)) {
                    throw new LadleException(
                            flag + " would put all tables into one. Leave it out, or import them one by one");
                }
            }
        }
    }

    static void checkCompleteness(SqoopCommand command) {
        if (command.tool() != Tool.CREATE_HIVE_TABLE) {
            CommandRules.need(command, EXTERNAL_TABLE_DIR, HIVE_IMPORT);
        }
        if (!applyTo(command)) {
            return;
        }
        if (command.has(HIVE_IMPORT)) {
            CommandRules.need(command, QUERY, HIVE_TABLE);
        }
        if (command.tool() != Tool.CREATE_HIVE_TABLE) {
            CommandRules.need(command, HIVE_PARTITION_KEY, HIVE_PARTITION_VALUE);
        }
        CommandRules.need(command, HIVE_PARTITION_VALUE, HIVE_PARTITION_KEY);
        CommandRules.need(command, HCATALOG_PARTITION_KEYS, HCATALOG_PARTITION_VALUES);
        CommandRules.need(command, HCATALOG_PARTITION_VALUES, HCATALOG_PARTITION_KEYS);
        CommandRules.need(command, HS2_KEYTAB, HS2_USER);
    }
}

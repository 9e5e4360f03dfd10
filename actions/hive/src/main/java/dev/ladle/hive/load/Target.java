package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.encode.FileLayout;
import dev.ladle.hive.encode.PartitionValues;
import dev.ladle.hive.encode.Slot;
import dev.ladle.hive.encode.TextMarks;
import dev.ladle.hive.table.Description;
import dev.ladle.hive.table.HiveColumn;
import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HiveType.Base;
import dev.ladle.hive.table.PartitionName;
import dev.ladle.hive.table.TableName;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.options.HiveFlags;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A Hive table that Ladle can write, as one command is to write it. Its slots have no feeds yet.
 *
 * @param byNameOnly whether columns must be matched by name, as HCatalog matched them
 * @param replacement for Hive's delimiters in text values
 */
record Target(
        TableName name,
        Description description,
        List<Slot> columns,
        List<Slot> keys,
        FileLayout files,
        boolean byNameOnly,
        Optional<String> replacement) {
    static final String TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

    /** Hive respells values of the others in a partition's name. */
    private static final Set<Base> KEY_TYPES = Set.of(
            Base.STRING, Base.VARCHAR, Base.TINYINT, Base.SMALLINT, Base.INT, Base.BIGINT, Base.DATE, Base.BOOLEAN);

    /** Refuses a table whose definition Ladle cannot follow. */
    static Target of(
            TableName name,
            Description table,
            Map<String, String> settings,
            Command command,
            FormatOptions flags,
            HiveGeneration hive) {
        FileLayout files = new TableStorage(name, table, settings).layout(flags, hive);
        Map<String, String> fixed = HiveFlags.partition(command);
        List<String> keyNames = table.keys().stream().map(HiveColumn::name).toList();
        for (String key : fixed.keySet()) {
            if (!keyNames.contains(key)) {
                throw new LadleException("The Hive table " + name + " is not partitioned by " + key
                        + (keyNames.isEmpty() ? ", nor by anything else" : ", but by " + String.join(", ", keyNames)));
            }
        }
        List<Slot> keys = new ArrayList<>();
        for (HiveColumn key : table.keys()) {
            HiveType type = type(name, key);
            if (!KEY_TYPES.contains(type.base())) {
                throw TableStorage.refusal(name, "its partition key " + key.name() + " is a " + type);
            }
            Optional<String> value = Optional.ofNullable(fixed.get(key.name()))
                    .map(given -> PartitionValues.fixed(key.name(), type, given));
            keys.add(new Slot(key.name(), type, Optional.empty(), value));
        }
        List<Slot> columns = table.columns().stream()
                .map(column -> new Slot(column.name(), type(name, column), Optional.empty(), Optional.empty()))
                .toList();
        return new Target(
                name,
                table,
                columns,
                keys,
                files,
                command.has(Flag.HCATALOG_TABLE),
                flags.text().hiveReplacement());
    }

    Location directory() {
        return new Location(description.location());
    }

    PartitionName partition(List<String> values) {
        return new PartitionName(keys.stream().map(Slot::name).toList(), values);
    }

    /** The partition that all rows go to, unless their own values choose it. */
    Optional<PartitionName> onlyPartition() {
        List<String> values = keys.stream().flatMap(key -> key.fixed().stream()).toList();
        return values.size() == keys.size() ? Optional.of(partition(values)) : Optional.empty();
    }

    /** Warnings for the flags that ask for other files than the table reads. */
    List<String> overruled(Command command, FormatOptions flags) {
        boolean text = files.format() == FileLayout.Format.TEXT;
        TextMarks marks = TextMarks.of(files.properties());
        Map<Flag, Boolean> agrees = Map.of(
                Flag.AS_PARQUETFILE,
                files.format() == FileLayout.Format.PARQUET,
                Flag.FIELDS_TERMINATED_BY,
                !text || marks.delimiter() == (byte) flags.text().fieldDelimiter(),
                Flag.LINES_TERMINATED_BY,
                !text || flags.text().lineDelimiter() == '\n',
                Flag.ESCAPED_BY,
                !text || marks.escape().equals(flags.text().escape().map(mark -> (byte) mark.charValue())),
                Flag.NULL_STRING,
                marks.nullMarker().equals(flags.text().nullString()),
                Flag.NULL_NON_STRING,
                marks.nullMarker().equals(flags.text().nullNonString()),
                Flag.ENCLOSED_BY,
                false,
                Flag.OPTIONALLY_ENCLOSED_BY,
                false,
                Flag.MYSQL_DELIMITERS,
                false);
        return command.flags().keySet().stream()
                .filter(flag -> !agrees.getOrDefault(flag, true))
                .map(flag -> flag + " is set aside: the files are written as the Hive table " + name + " reads them")
                .toList();
    }

    private static HiveType type(TableName name, HiveColumn column) {
        return HiveType.parse(column.type())
                .orElseThrow(() ->
                        TableStorage.refusal(name, "its column " + column.name() + " has the type " + column.type()));
    }
}

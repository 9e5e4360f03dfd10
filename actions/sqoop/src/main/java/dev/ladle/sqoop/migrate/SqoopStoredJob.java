package dev.ladle.sqoop.migrate;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.saved.SqoopJobProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job as Sqoop's metastore holds it.
 *
 * @param options the tool's options, under Sqoop's property names
 * @param configuration the Hadoop settings that differed from the defaults when the job was last saved
 */
record SqoopStoredJob(String name, String tool, Map<String, String> options, Map<String, String> configuration) {
    /**
     * Sqoop also saves whatever its launcher had set, such as class paths and tokens of an old run. Only these
     * say something about the job itself.
     */
    private static final Pattern WORTH_KEEPING = Pattern.compile(String.join(
            "|",
            "(org\\.apache\\.)?sqoop\\.(avro|bigdecimal|credentials|export|splitter)\\..*",
            "oraoop\\..*",
            "mapred(uce)?\\.job\\.(queue\\.?name|priority)",
            "mapreduce\\.(map\\.(memory\\.mb|cpu\\.vcores|java\\.opts)|task\\.timeout)",
            "mapreduce\\.output\\.(basename|fileoutputformat\\.compress.*)|mapred\\.output\\.compress.*",
            "hadoop\\.security\\.credential\\.provider\\.path",
            "dfs\\.(replication|blocksize)|fs\\.s3a\\..*"));

    private static final Pattern BOOKKEEPING = Pattern.compile(
            "sqoop\\.(metastore\\..*|job\\.storage\\..*|oracle\\.escaping\\.disabled)|.*genericoptionsparser.used");

    private static final String ZERO_DATES = "zeroDateTimeBehavior";

    private static final List<String> ALWAYS_STORED = List.of(
            "incremental.mode",
            "hdfs.file.format",
            "mapreduce.num.mappers",
            "codegen.output.delimiters.field",
            "codegen.output.delimiters.escape");

    SqoopStoredJob {
        options = Map.copyOf(options);
        configuration = Map.copyOf(configuration);
    }

    SqoopCommand command(ConnectorRegistry connectors) {
        if (!options.keySet().containsAll(ALWAYS_STORED)) {
            throw new LadleException("Some of its options are missing, as in a copy that was cut short");
        }
        Map<String, String> settings = new HashMap<>(configuration);
        settings.keySet().removeIf(WORTH_KEEPING.asMatchPredicate().negate());
        Tool known = connectors
                .tool(tool)
                .orElseThrow(() -> UnsupportedFeatures.ofTool(tool, connectors)
                        .orElseGet(() -> new LadleException("Ladle does not support its tool, '" + tool + "'")));
        // Without Hive's flags, the job would silently become an import into a directory.
        if (Boolean.parseBoolean(options.get("hive.import")) || options.containsKey("hcatalog.table.name")) {
            UnsupportedFeatures.ofMissingModule("hive-import", connectors).ifPresent(refusal -> {
                throw refusal;
            });
        }
        return withSqoopsDriverOptions(SqoopJobProperties.read(known, options, settings, connectors));
    }

    /** When Sqoop imported a MySQL table, it told the driver by itself to make NULL of zero dates. */
    private static SqoopCommand withSqoopsDriverOptions(SqoopCommand command) {
        String url = command.text(Flag.CONNECT).orElse("");
        boolean importsTables =
                command.runs(Tool.IMPORT_ALL_TABLES) || (command.runs(Tool.IMPORT) && command.has(Flag.TABLE));
        if (!importsTables
                || !url.startsWith("jdbc:mysql:")
                || url.contains(ZERO_DATES)
                || command.has(Flag.DRIVER)
                || command.has(Flag.DIRECT)) {
            return command;
        }
        return command.with(Flag.CONNECT, url + (url.contains("?") ? "&" : "?") + ZERO_DATES + "=convertToNull");
    }

    /** The flags that only builds after Sqoop 1.4 have, as far as the job uses them. */
    List<String> optionsLeftBehind() {
        return Stream.of("hcatalog.external.table", "hs2.password")
                .filter(name -> !options.getOrDefault(name, "false").equals("false"))
                .map(name -> "--" + name.replace('.', '-'))
                .toList();
    }

    List<String> settingsLeftBehind() {
        return configuration.keySet().stream()
                .filter(key -> !WORTH_KEEPING.matcher(key).matches())
                .filter(key -> !BOOKKEEPING.matcher(key).matches())
                .sorted()
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}

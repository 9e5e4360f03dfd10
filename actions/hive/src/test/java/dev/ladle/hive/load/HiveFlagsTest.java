package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.migrate.SavedJobMigration;
import dev.ladle.sqoop.migrate.SqoopMetastoreLogin;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.sqoop.saved.SqoopJobProperties;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveFlagsTest {
    private static final ConnectorRegistry CONNECTORS = ConnectorRegistry.builtIn();

    private static SqoopCommand parse(String line) {
        return SqoopCommandParser.parse(
                Argument.numbered(
                        List.of(line.replace("@", "--connect jdbc:h2:mem:").split(" +"))),
                CONNECTORS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    import @ -e $CONDITIONS -m 1 --hive-import           | --query needs --hive-table
                    import @ --table t --hive-import --hcatalog-table h  | cannot be used together
                    import @ --table t --hive-import --as-avrodatafile   | cannot be used together
                    import @ --table t --external-table-dir d            | needs --hive-import
                    import @ --table t --hive-import --hive-partition-key k | needs --hive-partition-value
                    import @ --table t --hive-import --incremental lastmodified --check-column c --merge-key k | cannot merge into a Hive table
                    import-all-tables @ --hive-import --hive-table h     | would put all tables into one
                    create-hive-table @                                  | create-hive-table needs --table
                    export @ --table t                                   | export needs --export-dir or --hcatalog-table
                    export @ --table t --export-dir d --hcatalog-table h | cannot be used together
                    import @ --table t --sqoop2-records --hive-import    | cannot be used together
                    import @ --table t --hive-import --map-column-hive x | takes column=TYPE pairs
                    import @ --table t --hive-tabel h                    | Did you mean --hive-table?
                    import @ --table t -- --schema s --hive-import       | Move --hive-import before it
                    """)
    void refusesWhatCannotRun(String line, String message) {
        assertThatThrownBy(() -> SqoopFlagRules.check(parse(line), CONNECTORS)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"import @ -e $CONDITIONS -m 1 --hcatalog-table h", "export @ --table t --hcatalog-table h"})
    void acceptsWhatSqoopAccepts(String line) {
        assertThat(SqoopFlagRules.check(parse(line), CONNECTORS)).isEmpty();
    }

    @Test
    void warnsOfFlagsThatHaveNoEffect() {
        assertThat(SqoopFlagRules.check(parse("import @ --table t --hcatalog-database d --hive-table h"), CONNECTORS))
                .containsExactly(
                        "--hive-table has no effect without --hive-import",
                        "--hcatalog-database has no effect without --hcatalog-table");
    }

    @Test
    void aHiveTypeMayHoldAComma() {
        assertThat(HiveFlags.types(parse("import --map-column-hive P=DECIMAL(10,5),q=STRING,r=DECIMAL(1%2C%201)")))
                .isEqualTo(Map.of("p", "DECIMAL(10,5)", "q", "STRING", "r", "DECIMAL(1, 1)"));
    }

    @Test
    void sqoopsSavedJobIsMigrated(@TempDir Path home) {
        String metastore = Path.of("../sqoop/src/test/resources/metastore")
                .toAbsolutePath()
                .toString();
        try (Ladle ladle = Ladle.open(home, Map.of(), Clock.systemUTC(), List.of())) {
            SqoopCommand job = Engine.of(ladle).command(Monitor.ofLines(line -> {}), workplace -> {
                new SavedJobMigration(workplace).run(metastore, Optional.empty(), SqoopMetastoreLogin.FROM_SETTINGS);
                return new SavedJobManager(workplace).get(new SavedJobName("", "to-hive"));
            });

            assertThat(job.flags())
                    .containsEntry(HiveFlags.HIVE_IMPORT, "")
                    .containsEntry(HiveFlags.HIVE_TABLE, "sales.orders")
                    .containsEntry(Flag.LAST_VALUE, "41");
        }
    }

    @Test
    void readsAndShowsTheNamesOfSqoopsMetastore() {
        Map<String, String> stored = Map.of(
                "hive.import",
                "true",
                "hive.overwrite.table",
                "false",
                "hive.table.name",
                "h",
                "map.column.hive.id",
                "BIGINT");

        SqoopCommand job = SqoopJobProperties.read(Tool.IMPORT, stored, Map.of(), CONNECTORS);

        assertThat(job).isEqualTo(parse("import --hive-import --hive-table h --map-column-hive id=BIGINT"));
        assertThat(SqoopJobProperties.show(job))
                .containsEntry("hive.import", "true")
                .containsEntry("hive.table.name", "h");
    }
}

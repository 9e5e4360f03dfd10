package dev.ladle.sqoop.arguments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.metastore.jobs.SavedJob;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.connections.ConnectionProfile;
import dev.ladle.sqoop.connections.NamedConnection;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This module's class path has neither Hive's connector nor Cassandra's, like that of a program that leaves them out. */
class ConnectorRegistryTest {
    private static final FlagGroup GROUP = FlagGroup.of("Test", Tool.IMPORT);

    @TempDir
    Path directory;

    private record Claiming(List<Flag> flags) implements TransferConnector {
        Claiming(String name, FlagValueType type) {
            this(List.of(GROUP.flag(name, type, "")));
        }

        @Override
        public boolean handles(SqoopCommand command) {
            return flags.stream().anyMatch(command::has);
        }
    }

    @Test
    void aFlagHasOneOwner() {
        TransferConnector bucket = new Claiming("bucket", FlagValueType.NAME);

        assertThatThrownBy(() -> new ConnectorRegistry(List.of(bucket, bucket)))
                .hasMessageContaining(
                        Claiming.class.getName() + " and " + Claiming.class.getName() + " both have --bucket");
        assertThatThrownBy(() -> new ConnectorRegistry(List.of(new Claiming("table", FlagValueType.NAME))))
                .hasMessageContainingAll("Ladle and ", "--table");
    }

    @Test
    void aConnectorMayTakeOverAFlagThatLadleRefuses() {
        ConnectorRegistry connectors = new ConnectorRegistry(List.of(new Claiming("hbase-table", FlagValueType.NAME)));

        assertThat(SqoopFlagRules.check(parse("--hbase-table h", connectors), connectors))
                .isEmpty();
    }

    @Test
    void aCommandHasOneConnector() {
        ConnectorRegistry connectors = new ConnectorRegistry(
                List.of(new Claiming("one", FlagValueType.NONE), new Claiming("two", FlagValueType.NONE)));

        assertThatThrownBy(() -> SqoopFlagRules.check(parse("--one --two", connectors), connectors))
                .hasMessageContaining("two connectors");
    }

    @Test
    void aSecretFlagMustBeKnownByItsName() {
        assertThatThrownBy(() -> new ConnectorRegistry(List.of(new Claiming("bucket-pin", FlagValueType.SECRET))))
                .hasMessageContainingAll("--bucket-pin", "its name must end in");
    }

    @ParameterizedTest
    @CsvSource({
        "import --table t --hive-import, hive",
        "export --hcatalog-table=h, hive",
        "import --drop-and-create-hcatalog-table, hive",
        "create-hive-table --table t, hive",
        "cql-import --cassandra-password canary, cassandra",
        "job --create j -- cql-export, cassandra"
    })
    void aMissingModuleIsNamed(String line, String module) {
        try (Shell shell = new Shell(directory)) {
            assertThatThrownBy(() -> shell.sqoop(line))
                    .hasMessage("This command needs dev.ladle:ladle-" + module + " on the class path");
        }
    }

    @Test
    void theJobOfAMissingConnectorIsShownAndKeptButNotRun() {
        List<String> words = List.of(
                "cql-import",
                "--connection=\"old\"",
                "--cassandra-table=\"t=1\"",
                "--cassandra-password=\"canary\"",
                "--cassandra-enable-ssl",
                "--",
                "--schema=\"s\"");
        SavedJobName name = new SavedJobName("", "cql");
        try (Shell shell = new Shell(directory)) {
            shell.jobs().create(new SavedJob(name, words, Map.of()), Optional.empty());
            shell.jobs()
                    .create(
                            new SavedJob(new SavedJobName("", "toy"), List.of("import", "--toy"), Map.of()),
                            Optional.empty());
            shell.with(workplace -> {
                NamedConnectionStore connections = new NamedConnectionStore(workplace);
                ConnectionProfile profile = new ConnectionProfile(
                        "jdbc:h2:mem:",
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Map.of(),
                        OptionalInt.empty());
                NamedConnection old = connections.create(
                        Optional.of("old"), profile, new Sqoop2IdAndHistory.Stamp("etl", Instant.EPOCH));
                connections.replace(old, new NamedConnection("new", old.registration(), profile));
                return old;
            });

            assertThat(shell.sqoop("job --list")).contains("cql", "toy");
            assertThat(shell.sqoop("job --show cql"))
                    .contains("cassandra-table = t=1")
                    .doesNotContain("canary");
            assertThat(shell.jobs().find(name).orElseThrow().arguments())
                    .containsExactlyElementsOf(words.stream()
                            .map(word -> word.replace("old", "new"))
                            .toList());
            assertThatThrownBy(() -> shell.sqoop("job --exec cql")).hasMessageContaining("dev.ladle:ladle-cassandra");
            assertThatThrownBy(() -> shell.sqoop("job --exec toy"))
                    .hasMessageContaining("uses --toy, which no connector here has");
        }
    }

    private static SqoopCommand parse(String flags, ConnectorRegistry connectors) {
        return SqoopCommandParser.parse(
                Argument.numbered(List.of(("import --connect jdbc:h2:mem: --table t " + flags).split(" "))),
                connectors);
    }
}

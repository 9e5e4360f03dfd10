package dev.ladle.hive.load;

import dev.ladle.connector.Argument;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.task.Monitor;
import dev.ladle.hive.session.HiveAddress;
import dev.ladle.hive.session.HiveSession;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.sqoop.tools.ToolInvocation;
import dev.ladle.testing.TestHive;
import dev.ladle.testing.destinations.DestinationSuite;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.sqlsource.DatabaseTableSourceSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.Mockito;

@Tag("servers")
class HiveDestinationTest extends DestinationSuite {
    private final TestHive hive = new TestHive();
    private HiveCatalog catalog;
    private WritableHiveTable table;
    private HiveSession session;
    private Ladle ladle;

    @BeforeEach
    void createTheTable(@TempDir Path home) {
        hive.execute("CREATE TABLE copied (id int, v string)");
        ladle = Ladle.open(home, Map.of(), Clock.systemUTC(), List.of());
        Engine.of(ladle).command(Monitor.ofLines(line -> {}), workplace -> {
            session = HiveSession.open(HiveAddress.find(Optional.of(hive.url()), workplace), workplace);
            catalog = new HiveCatalog(session::lookUp);
            SqoopCommand command = ToolInvocation.of(
                            Argument.numbered(List.of("import", "--hive-import")),
                            workplace,
                            line -> {},
                            Optional.empty())
                    .command();
            HiveTableName name = new HiveTableName(hive.name(), "copied");
            table = WritableHiveTable.of(
                    name,
                    catalog.describe(name).orElseThrow(),
                    Map.of(),
                    command,
                    FormatOptions.defaults(ZoneOffset.UTC),
                    HiveVersionFamily.HIVE_4);
            return true;
        });
    }

    @AfterEach
    void dropTheDatabase() throws SQLException {
        try (hive) {
            session.close();
            ladle.close();
        }
    }

    @Override
    protected Destination open(TransferEnvironment environment) throws IOException {
        DatabaseTableSourceSpec any = new DatabaseTableSourceSpec(
                ConnectionOptions.of("jdbc:any"), tableOptions("t", 1), Optional.empty(), ZoneOffset.UTC, false);
        HiveTableCommitHooks load = new HiveTableCommitHooks(
                table,
                any,
                ImportTargetDirectory.DEFAULT_BASENAME,
                false,
                used -> {},
                catalog,
                environment.context(),
                Mockito.mock(FileSystems.class));
        return DirectoryDestination.of(
                environment,
                ImportTargetDirectory.of(table.directory(), ImportTargetDirectory.Mode.APPEND),
                FormatOptions.defaults(ZoneOffset.UTC),
                ManifestCheckOptions.ALL,
                Optional.of(load));
    }

    @Override
    protected List<String> rows() {
        return hive.query("SELECT * FROM copied");
    }

    @Override
    protected List<String> leftovers() throws IOException {
        try (Stream<Path> files = Files.list(table.directory().toPath())) {
            return files.map(Path::toString)
                    .filter(name -> name.contains("staging"))
                    .toList();
        }
    }
}

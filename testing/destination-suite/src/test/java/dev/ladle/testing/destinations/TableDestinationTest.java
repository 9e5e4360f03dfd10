package dev.ladle.testing.destinations;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.load.TableDestination;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

@Tag("servers")
abstract class TableDestinationTest extends DestinationSuite {
    private final TestDatabase database;

    TableDestinationTest(TestDatabase database) {
        this.database = database.execute("CREATE TABLE copied (id INT, v VARCHAR(20))");
    }

    @AfterEach
    void dropTheDatabase() {
        database.close();
    }

    @Override
    protected Destination open(TransferEnvironment environment) {
        ConnectionOptions connection = ConnectionOptions.of(database.url(), database.user(), database.password());
        return new TableDestination(environment, connection, TargetTable.ofTable("copied"), false, false);
    }

    @Override
    protected List<String> rows() {
        return database.query("SELECT id, v FROM copied");
    }
}

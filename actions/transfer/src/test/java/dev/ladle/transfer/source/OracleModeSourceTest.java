package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.vendors.Vendor;
import dev.ladle.testing.vendors.VendorDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import java.nio.file.Path;

/** Oracle's dialect against its grammar and H2. This checks the SQL's form, not the real server or its driver. */
class OracleModeSourceTest extends SourceBehaviourTest {
    private final VendorDatabase database = VendorDatabase.create(Vendor.ORACLE);

    @Override
    ConnectionOptions start(Path directory) {
        return Fixtures.options(database);
    }

    @Override
    String midnight() {
        return " 00:00:00.0";
    }

    @Override
    void execute(String... statements) {
        database.execute(statements);
    }

    @Override
    void stop() {
        database.close();
        assertThat(database.refusals())
                .as("only the condition that a test gets wrong on purpose")
                .allMatch(sql -> sql.contains("id >>> ("));
    }
}

package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.vendors.Vendor;
import dev.ladle.testing.vendors.VendorDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;

/** SQL Server's dialect against its grammar and H2. This checks the SQL's form, not the real server or its driver. */
class SqlServerModeExportTest extends ExportBehaviourTest {
    private final VendorDatabase database = VendorDatabase.create(Vendor.SQL_SERVER);

    @Override
    ConnectionOptions start() {
        return Fixtures.options(database);
    }

    @Override
    void execute(String sql) {
        database.execute(sql);
    }

    @Override
    void stop() {
        database.close();
        assertThat(database.refusals()).isEmpty();
    }
}

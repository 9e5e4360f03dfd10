package dev.ladle.transfer.load;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.DisguisedH2;

class GenericExportTest extends ExportBehaviourTest {
    @Override
    ConnectionOptions start() {
        return DisguisedH2.options("jdbc:unheardof://host/db", "DB2");
    }

    @Override
    void stop() {
        exports.execute("SHUTDOWN");
    }
}

package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.database.ConnectionOptions;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HsqldbExportTest extends ExportBehaviourTest {
    @Override
    ConnectionOptions start() {
        return ConnectionOptions.of("jdbc:hsqldb:mem:" + UUID.randomUUID());
    }

    @Override
    void stop() {
        exports.execute("SHUTDOWN");
    }

    @Test
    void writesTimesWithoutJavaTime() {
        String table = table("a timestamp, b date, c time");
        exports.run(table, "2024-02-29 13:14:15.123456,2024-02-29,07:08:09");
        assertThat(exports.rows(table)).containsExactly("2024-02-29 13:14:15.123456|2024-02-29|07:08:09");
    }
}

package dev.ladle.transfer.load;

import dev.ladle.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MariaDbExportTest extends MySqlFamilyExportTest {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }

    /** As lax as an old server: only Ladle stands between a value and its nearest neighbour. */
    @Override
    Map<String, String> sessionSettings() {
        return Map.of("sessionVariables", "sql_mode=''");
    }

    @Test
    void refusesWhatMariaDbCannotHold() {
        assertRefused("""
                timestamp NULL | 2200-01-01 00:00:00 | incorrect unixtime
                json | {no | CONSTRAINT
                """);
    }
}

package dev.ladle.transfer.source;

import dev.ladle.testing.TestDatabase;

class MariaDbSourceTest extends MySqlFamilySourceTest {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }
}

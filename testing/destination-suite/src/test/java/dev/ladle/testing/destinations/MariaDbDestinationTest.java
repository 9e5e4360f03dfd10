package dev.ladle.testing.destinations;

import dev.ladle.testing.TestDatabase;

class MariaDbDestinationTest extends TableDestinationTest {
    MariaDbDestinationTest() {
        super(TestDatabase.create(TestDatabase.Kind.MARIADB));
    }
}

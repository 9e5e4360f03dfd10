package dev.ladle.testing.destinations;

import dev.ladle.testing.TestDatabase;

class MySqlDestinationTest extends TableDestinationTest {
    MySqlDestinationTest() {
        super(TestDatabase.create(TestDatabase.Kind.MYSQL));
    }
}

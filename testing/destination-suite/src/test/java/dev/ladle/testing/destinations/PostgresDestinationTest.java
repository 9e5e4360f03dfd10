package dev.ladle.testing.destinations;

import dev.ladle.testing.TestDatabase;

class PostgresDestinationTest extends TableDestinationTest {
    PostgresDestinationTest() {
        super(TestDatabase.create(TestDatabase.Kind.POSTGRESQL));
    }
}

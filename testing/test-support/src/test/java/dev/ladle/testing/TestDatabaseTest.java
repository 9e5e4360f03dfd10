package dev.ladle.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** Tests about passwords and text prove nothing unless the servers check the one and can hold the other. */
class TestDatabaseTest {
    @OnDatabases(h2 = true)
    void checksPasswordsHoldsAnyTextAndIsDroppedOnClose(TestDatabase.Kind kind) {
        TestDatabase database = TestDatabase.create(kind);
        try (database) {
            database.execute("CREATE TABLE t (a VARCHAR(9), b INT)", "INSERT INTO t VALUES ('ü日🥄', NULL)");

            assertThat(database.query("SELECT * FROM t")).containsExactly("ü日🥄|NULL");
            Properties wrong = new Properties();
            wrong.putAll(Map.of("user", database.user(), "password", "wrong"));
            assertThatThrownBy(() -> TestDriver.connectDirectly(database.url(), wrong))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("28"));
        }

        assertThatThrownBy(() -> database.query("SELECT * FROM t")).hasCauseInstanceOf(SQLException.class);
        // H2 has made its file anew for that query.
        database.close();
    }
}

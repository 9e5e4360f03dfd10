package dev.ladle.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DriverManager;
import java.sql.SQLException;

/** Tests about passwords and text prove nothing unless the servers check the one and can hold the other. */
class TestDatabaseTest {
    @OnDatabases(h2 = true)
    void checksPasswordsHoldsAnyTextAndIsDroppedOnClose(TestDatabase.Kind kind) {
        TestDatabase database = TestDatabase.create(kind);
        try (database) {
            database.execute("CREATE TABLE t (a VARCHAR(9), b INT)", "INSERT INTO t VALUES ('ü日🥄', NULL)");

            assertThat(database.query("SELECT * FROM t")).containsExactly("ü日🥄|NULL");
            assertThatThrownBy(() -> DriverManager.getConnection(database.url(), database.user(), "wrong"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("28"));
        }

        assertThatThrownBy(() -> database.query("SELECT * FROM t")).hasCauseInstanceOf(SQLException.class);
        // H2 has made its file anew for that query.
        database.close();
    }
}

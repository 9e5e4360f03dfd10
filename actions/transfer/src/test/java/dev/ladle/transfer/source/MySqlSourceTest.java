package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("each-mysql-driver")
class MySqlSourceTest extends MySqlFamilySourceTest {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MYSQL;
    }

    @Test
    void theServerHasItsDefaultsAndTheUserIsOrdinary() {
        assertThat(
                        database.query(
                                "SELECT VERSION() LIKE '%MariaDB%', @@local_infile, @@log_bin, @@sql_mode LIKE '%NO_ZERO_DATE%'"))
                .containsExactly("0|0|1|1");
        assertThat(database.asAdministrator()
                        .query("SELECT plugin FROM mysql.user WHERE user = '" + database.user() + "'"))
                .containsExactly("caching_sha2_password");
        assertThat(database.query("SHOW GRANTS")).hasSize(2).first().asString().startsWith("GRANT USAGE ON *.*");
    }

    @Test
    void aGeneratedKeySplitsTheTableButIsNotImported() {
        database.asAdministrator()
                .execute(
                        "SET sql_generate_invisible_primary_key = ON",
                        "CREATE TABLE keyless (name varchar(9))",
                        "INSERT INTO keyless VALUES ('wren'), ('rook')");
        assertThat(splits(Reads.table("keyless", 2))).containsExactly(List.of("wren"), List.of("rook"));
        assertThat(rows(Reads.table("keyless", 1).columns("my_row_id", "name"))).containsExactly("1|wren", "2|rook");
    }

    @Test
    void aDateWithoutADayPassesThroughAQueryInTheStrictestMode() {
        execute(
                "SET sql_mode = ''",
                "CREATE TABLE vague (id int, seen date)",
                "INSERT INTO vague VALUES (1, '2024-03-00')");
        ConnectionOptions strict =
                Fixtures.options(database, Map.of("sessionVariables", "sql_mode='TRADITIONAL'", "ladle.bulk", "false"));
        assertThat(Fixtures.rows(strict, TableReadOptions.ofQuery("SELECT * FROM vague LIMIT 5"), site))
                .containsExactly("1|2024-03-00");
    }
}

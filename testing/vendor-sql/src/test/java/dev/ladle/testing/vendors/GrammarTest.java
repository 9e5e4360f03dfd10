package dev.ladle.testing.vendors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.LocalDate;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the checks can fail. */
class GrammarTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ORACLE     | SELECT a FROM t FETCH NEXT 1 ROWS ONLY             | SELECT a FROM t LIMIT 1
            ORACLE     | SELECT "a" FROM t                                  | SELECT `a` FROM t
            ORACLE     | SELECT "a" FROM t                                  | SELECT [a] FROM t
            ORACLE     | SELECT a FROM (SELECT a FROM t) s                  | SELECT a FROM (SELECT a FROM t) AS s
            ORACLE     | SELECT CAST(? AS DATE) FROM t                      | SELECT a::date FROM t
            ORACLE     | SELECT 1 FROM dual                                 | SELECT 1
            ORACLE     | SELECT 1 FROM dual                                 | SELECT 1 FROM dual;
            ORACLE     | {call p(?, CAST(? AS DATE))}                       | {call p(?, )}
            SQL_SERVER | SELECT TOP 1 a FROM t                              | SELECT a FROM t LIMIT 1
            SQL_SERVER | SELECT [a]]b] FROM t                               | SELECT [a]b] FROM t
            SQL_SERVER | SELECT [a] FROM t                                  | SELECT `a` FROM t
            SQL_SERVER | SELECT a FROM t ORDER BY a OFFSET 1 ROWS           | SELECT a FROM t OFFSET 1 ROWS
            SQL_SERVER | SELECT a FROM (SELECT a FROM t) s                  | SELECT a FROM (SELECT a FROM t)
            SQL_SERVER | SELECT a FROM t WHERE 1 = 1                        | SELECT a FROM t WHERE TRUE
            SQL_SERVER | SELECT a FROM t WITH (NOLOCK, INDEX(i))            | SELECT a FROM t WITH (NOLOCK, FASTER)
            SQL_SERVER | SELECT a FROM t WITH (NOLOCK) WHERE a = 1          | SELECT a FROM t WHERE a = 1 WITH (NOLOCK)
            SQL_SERVER | INSERT INTO t WITH (TABLOCK) (a) VALUES (?)        | INSERT INTO t (a) WITH (TABLOCK) VALUES (?)
            SQL_SERVER | SET IDENTITY_INSERT [s].[t] ON                     | SET IDENTITY_INSERT [s].[t] TRUE
            SQL_SERVER | {call [p](?, ?)}                                   | {call [p](?, CAST(? AS datetime))}
            """)
    void acceptsTheVendorsFormAndRefusesAnother(Vendor vendor, String valid, String wrong) {
        assertThat(vendor.problem(valid)).isEmpty();
        assertThat(vendor.problem(wrong)).isPresent();
    }

    @Test
    void theDriverRefusesWhatOnlyH2WouldRun() throws SQLException {
        try (VendorDatabase database = VendorDatabase.create(Vendor.SQL_SERVER);
                Connection connection = new VendorDriver().connect(database.url(), new Properties())) {
            database.execute("CREATE TABLE t (a int)");
            String sql = "SELECT a FROM t FETCH FIRST 1 ROWS ONLY";
            assertThat(database.rows(sql)).isEmpty();

            assertThatThrownBy(() -> connection.prepareStatement(sql)).isInstanceOf(SQLSyntaxErrorException.class);
            assertThatThrownBy(() -> connection.createStatement().execute(sql))
                    .isInstanceOf(SQLSyntaxErrorException.class);
            assertThat(database.refusals()).hasSize(2);
        }
    }

    @Test
    void theDriverLacksWhatJtdsLacks() throws SQLException {
        try (VendorDatabase database = VendorDatabase.create(Vendor.JTDS);
                Connection connection = new VendorDriver().connect(database.url(), new Properties());
                PreparedStatement statement = connection.prepareStatement("SELECT CAST(? AS nvarchar)")) {
            statement.setString(1, "a");

            assertThatThrownBy(connection::getSchema).isInstanceOf(AbstractMethodError.class);
            assertThatThrownBy(() -> statement.setNString(1, "a")).isInstanceOf(AbstractMethodError.class);
            assertThatThrownBy(() -> statement.setObject(1, LocalDate.EPOCH)).isInstanceOf(SQLException.class);
        }
    }
}

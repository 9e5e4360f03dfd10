package dev.ladle.transfer.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.vendors.Vendor;
import dev.ladle.testing.vendors.VendorDatabase;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.InOrder;
import org.mockito.Mockito;

/** What the drivers for Oracle and SQL Server lack, and what their dialects do about it. */
class VendorDriversTest {
    private static final String JTDS_URL = "jdbc:jtds:sqlserver://unreached.invalid/db";

    @TempDir
    Path directory;

    @Test
    void theOracleDriverThatSqoopsGuideNamesIsRefusedBeforeItConnects() throws IOException {
        URL[] jar = {Path.of("target/drivers/ojdbc6.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader())) {
            assertThat(Drivers.missing("jdbc:oracle:thin:@//unreached.invalid/db", Optional.empty(), loader))
                    .get()
                    .asString()
                    .contains("version 11.2", "12.2 or later");
        }
    }

    @Test
    void theRealJtdsIsFoundWithoutItsName() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            ConnectionOptions options = ConnectionOptions.of("jdbc:jtds:sqlserver://127.0.0.1:" + silent.getLocalPort()
                    + "/db;user=u;password=canary77;prepareSQL=soon");

            assertThatThrownBy(() -> Database.connect(options, new TestSite(directory)))
                    .hasMessageContaining("PREPARESQL connection property is invalid")
                    .hasMessageNotContaining("canary77");
        }
    }

    @Test
    void anExportThroughJtdsRefusesWhatSqlServerWouldRound() throws SQLException {
        assertThat(problem(jtdsType(Types.TIMESTAMP, "datetime", 23, 3), "2024-01-02 03:04:05.125"))
                .isPresent();
        assertThat(problem(jtdsType(Types.TIMESTAMP, "datetime", 23, 3), "2024-01-02 03:04:05.127"))
                .isEmpty();
        assertThat(problem(jtdsType(Types.TIMESTAMP, "smalldatetime", 16, 0), "2024-01-02 03:04:05.0"))
                .isPresent();
        assertThat(problem(jtdsType(Types.TINYINT, "tinyint identity", 3, 0), "255"))
                .isEmpty();
        assertThat(problem(jtdsType(Types.TINYINT, "tinyint identity", 3, 0), "-1"))
                .isPresent();
    }

    /** A procedure's parameters, unlike columns, are reported with the server's own types. */
    @Test
    void jtdsGetsOnlyTextForTimesAndNationalCharacters() throws SQLException {
        PreparedStatement statement = Mockito.mock(PreparedStatement.class);

        // The JVM's zone skips this hour, and a server with another DATEFORMAT would swap day and month without the T.
        try (Surroundings unused = new Surroundings()) {
            jtdsType(Types.TIMESTAMP, "datetime", 23, 3)
                    .parameter("2024-03-10 02:30:00.0")
                    .binder()
                    .bind(statement, 1);
        }
        jtdsType(Types.NVARCHAR, "nvarchar", 9, 0).parameter("雪").binder().bind(statement, 2);

        Mockito.verify(statement).setString(1, "2024-03-10T02:30:00.0");
        Mockito.verify(statement).setString(2, "雪");
        assertThat(jtdsType(Types.NVARCHAR, "datetimeoffset", 34, 7).kind()).isEqualTo(Kind.STRING);
    }

    /** Microsoft's driver would read all the remaining rows first. */
    @Test
    void closingAReaderEarlyBreaksTheConnection() throws SQLException {
        try (VendorDatabase server = VendorDatabase.create(Vendor.SQL_SERVER);
                Database real = Database.connect(Fixtures.options(server), new TestSite(directory))) {
            Database database = Mockito.spy(real);
            Connection connection = Mockito.mock(Connection.class);
            Mockito.doReturn(connection).when(database).connection();

            try (RowCursor cursor = JdbcCursor.owning(database, oneInteger(), Sql.of("SELECT 1"))) {
                cursor.next(new Row(1));
            }

            Mockito.verify(connection).abort(Mockito.any());
        }
    }

    /** jTDS would too, and it cannot abort a connection. */
    @Test
    void closingAJtdsReaderEarlyCancelsItsStatement() throws SQLException {
        try (VendorDatabase server = VendorDatabase.create(Vendor.JTDS);
                Database real = Database.connect(Fixtures.options(server), new TestSite(directory))) {
            Database database = Mockito.spy(real);
            PreparedStatement statement = Mockito.mock(PreparedStatement.class);
            Mockito.when(statement.executeQuery()).thenReturn(Mockito.mock(ResultSet.class));
            Mockito.doReturn(statement).when(database).prepare(Mockito.any());

            JdbcCursor.owning(database, oneInteger(), Sql.of("SELECT 1")).close();

            InOrder order = Mockito.inOrder(statement);
            order.verify(statement).cancel();
            order.verify(statement).close();
        }
    }

    private List<ColumnType> oneInteger() throws SQLException {
        return List.of(jtdsType(Types.INTEGER, "int", 10, 0));
    }

    private ColumnType jtdsType(int sqlType, String typeName, int precision, int scale) throws SQLException {
        return Database.dialectOf(JTDS_URL, getClass().getClassLoader())
                .columnType(
                        new DeclaredColumn("c", sqlType, typeName, precision, scale, true),
                        Mockito.mock(Database.class));
    }

    private static Optional<String> problem(ColumnType type, String value) {
        return type.check().problem(value.getBytes(UTF_8), 0, value.length());
    }
}

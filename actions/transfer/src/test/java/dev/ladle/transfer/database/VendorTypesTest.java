package dev.ladle.transfer.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.oracle.OracleDialect;
import dev.ladle.transfer.database.sqlserver.SqlServerDialect;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;

/** The types that H2's modes do not imitate, as the vendors' drivers are documented to report them. */
class VendorTypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            oracle    | 2    | NUMBER                         | 0   | -127 | DECIMAL   | 0.000001                    | NaN
            oracle    | 2    | NUMBER                         | 10  | -127 | DECIMAL   | 123.4                       | 123.45
            oracle    | 2    | NUMBER                         | 5   | -2   | DECIMAL   | 1200                        | 1250
            oracle    | 2    | NUMBER                         | 0   | 2    | DECIMAL   | 1.25                        | 1.255
            oracle    | 6    | FLOAT                          | 10  | -127 | DECIMAL   | 123.4                       | 123.45
            oracle    | 93   | DATE                           | 7   | 0    | TIMESTAMP | 2024-01-02 03:04:05.0       | 2024-01-02 03:04:05.5
            oracle    | -101 | TIMESTAMP WITH TIME ZONE       | 0   | 3    | INSTANT   | 2024-01-02 03:04:05.123     | 2024-01-02 03:04:05.1234
            oracle    | -102 | TIMESTAMP WITH LOCAL TIME ZONE | 0   | 0    | INSTANT   | 2024-01-02 03:04:05.0       | 2024-01-02 03:04:05.1
            sqlserver | -6   | tinyint                        | 3   | 0    | INT       | 255                         | -1
            sqlserver | 93   | datetime                       | 23  | 3    | TIMESTAMP | 2024-01-02 03:04:05.127     | 2024-01-02 03:04:05.125
            sqlserver | 93   | smalldatetime                  | 16  | 0    | TIMESTAMP | 2024-01-02 03:04:00.0       | 2024-01-02 03:04:05.0
            sqlserver | -155 | datetimeoffset                 | 34  | 7    | INSTANT   | 2024-01-02 03:04:05.1234567 | 2024-01-02 03:04:05.12345678
            sqlserver | 3    | money                          | 19  | 4    | DECIMAL   | 1.2345                      | 1.23456
            """)
    void takesWhatFitsAndRefusesWhatWouldBeRounded(
            String vendor,
            int sqlType,
            String typeName,
            int precision,
            int scale,
            Kind kind,
            String fits,
            String rounded)
            throws SQLException {
        Dialect dialect = vendor.equals("oracle") ? new OracleDialect() : new SqlServerDialect();
        ColumnType type = dialect.columnType(
                new DeclaredColumn("c", sqlType, typeName, precision, scale, true), Mockito.mock(Database.class));
        assertThat(type.kind()).isEqualTo(kind);
        assertThat(type.check().problem(fits.getBytes(StandardCharsets.UTF_8), 0, fits.length()))
                .isEmpty();
        assertThat(type.check().problem(rounded.getBytes(StandardCharsets.UTF_8), 0, rounded.length()))
                .isPresent();
    }

    @Test
    void bindsTextSoThatPaddedKeysMatchAndNationalCharactersLast() throws SQLException {
        PreparedStatement statement = Mockito.mock(PreparedStatement.class);
        typeOf(new OracleDialect(), Types.CHAR, "CHAR", 4)
                .parameter("ab")
                .binder()
                .bind(statement, 1);
        typeOf(new OracleDialect(), Types.NCHAR, "NCHAR", 4)
                .parameter("雪")
                .binder()
                .bind(statement, 2);
        typeOf(new OracleDialect(), Types.NCLOB, "NCLOB", 0)
                .parameter("雪")
                .binder()
                .bind(statement, 3);

        Mockito.verify(statement).setObject(1, "ab", 999);
        Mockito.verify(statement).setNString(2, "雪   ");
        Mockito.verify(statement).setNString(3, "雪");
    }

    @Test
    void aValueWithoutTextDoesNotBecomeNull() throws SQLException {
        ColumnType type = typeOf(new OracleDialect(), Types.STRUCT, "MDSYS.SDO_GEOMETRY", 0);
        ResultSet result = Mockito.mock(ResultSet.class);
        Mockito.when(result.wasNull()).thenReturn(true, false);
        Row row = new Row(2);

        type.reader().read(result, 1, row);
        assertThat(row.isNull(0)).isTrue();
        assertThatThrownBy(() -> type.reader().read(result, 2, row)).hasMessageContaining("no text for the type");
    }

    @Test
    void theClockIsCutToWhatTheColumnKeeps() throws SQLException {
        LocalDateTime now = LocalDateTime.parse("2024-01-02T03:04:20.5");

        assertThat(typeOf(new SqlServerDialect(), Types.TIMESTAMP, "smalldatetime", 16)
                        .roundedDown(now))
                .isEqualTo("2024-01-02 03:04:00.0");
        ColumnType datetime = new SqlServerDialect()
                .columnType(
                        new DeclaredColumn("c", Types.TIMESTAMP, "datetime", 23, 3, true),
                        Mockito.mock(Database.class));
        assertThat(datetime.roundedDown(LocalDateTime.parse("2024-01-02T03:04:20.999")))
                .isEqualTo("2024-01-02 03:04:20.99");
        assertThat(typeOf(new OracleDialect(), Types.TIMESTAMP, "DATE", 7).roundedDown(now))
                .isEqualTo("2024-01-02 03:04:20.0");
    }

    @Test
    void aSettingInSqlServersUrlWinsOverLadlesDefault(@TempDir Path directory) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            ConnectionOptions options =
                    ConnectionOptions.of("jdbc:sqlserver://127.0.0.1:" + silent.getLocalPort() + ";LoginTimeout=soon");

            assertThatThrownBy(() -> Database.connect(options, new TestSite(directory)))
                    .hasMessageContaining("soon");
        }
    }

    private static ColumnType typeOf(Dialect dialect, int sqlType, String typeName, int precision) throws SQLException {
        return dialect.columnType(
                new DeclaredColumn("c", sqlType, typeName, precision, 0, true), Mockito.mock(Database.class));
    }
}

package dev.ladle.transfer.database;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlPasswordMaskerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h:5432/db?user=u&password=canary77&ssl=true | jdbc:postgresql://h:5432/db
            jdbc:postgresql://[::1]:5432/db?password=a@canary77           | jdbc:postgresql://[::1]:5432/db
            jdbc:mysql://u:canary77@h:3306/db                             | jdbc:mysql://h:3306/db
            jdbc:mysql://u:p@ss/canary77@h/db                             | jdbc:mysql://h/db
            jdbc:mysql://h:1,k:2/db?user=u@x&password=canary77            | jdbc:mysql://h:1,k:2/db
            jdbc:mysql://(host=h,password=canary77)/db                    | jdbc:mysql://(host=h,)/db
            jdbc:sqlserver://h;password={a;}}canary77};databaseName=d     | jdbc:sqlserver://h;databaseName=d
            jdbc:sqlserver://h:1433;user=u@x;Password=canary77            | jdbc:sqlserver://h:1433
            jdbc:sqlserver://;serverName=h;password=canary77;port=1       | jdbc:sqlserver://;serverName=h;port=1
            jdbc:oracle:thin:scott/canary77@//h:1521/svc                  | jdbc:oracle:thin:@//h:1521/svc
            jdbc:db2://h:50000/d:password=canary77;                       | jdbc:db2://h:50000/d:
            jdbc:teradata://h/DATABASE=d,PASSWORD=canary77                | jdbc:teradata://h/DATABASE=d,
            jdbc:mysql://h/db?password=a;canary77                         | jdbc:mysql://h/db
            jdbc:mysql://h/db?sslPassphrase=canary77&passwordFile=/f      | jdbc:mysql://h/db
            jdbc:teradata://h/DATABASE=d,PW=canary77,TMODE=ANSI           | jdbc:teradata://h/DATABASE=d,,TMODE=ANSI
            jdbc:h2:./x;PASSWORD=canary77                                 | jdbc:h2:./x
            """)
    void aPasswordInAUrlIsNeverShown(String url, String address) {
        ConnectionOptions options = ConnectionOptions.of(url);
        assertThat(options.address()).isEqualTo(address);
        assertThat(options.toString()).isEqualTo(address);
        assertThat(options.secrets()).singleElement().asString().contains("canary77");
        assertThat(JdbcUrlPasswordMasker.hide(
                        "bad " + url + " near " + options.secrets().get(0), options))
                .isEqualTo("bad " + address + " near ***");
    }

    @Test
    void aShortPasswordIsHiddenOnlyAsAWord() {
        assertThat(JdbcUrlPasswordMasker.hide("a database has 'a'", ConnectionOptions.of("jdbc:x:", "u", "a")))
                .isEqualTo("*** database has '***'");
    }
}

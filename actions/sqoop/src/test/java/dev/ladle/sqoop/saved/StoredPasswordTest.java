package dev.ladle.sqoop.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which overrides keep a saved command's password. Nothing connects. */
class StoredPasswordTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://a/x --password p                     | --connect jdbc:mysql://b/x
            jdbc:mysql://a,b/x --password p                   | --connect jdbc:mysql://a,c/x
            jdbc:sqlserver://;serverName=a --password p       | --connect jdbc:sqlserver://;serverName=b
            jdbc:oracle:thin:@a:1521:x --password p           | --connect jdbc:oracle:thin:@b:1521:x
            jdbc:postgresql://a/x --password p                | --connection-params PGHOST=b
            jdbc:mysql://a/x --connection-params password=p   | --connect jdbc:mysql://b/x
            """)
    void anotherServerDoesNotGetIt(String login, String overrides) {
        assertThatThrownBy(() -> apply(parse("--connect " + login), parse(overrides)))
                .hasMessageContaining("is not sent to another server");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://a/x --password p                     | --connect jdbc:mariadb://A/y?serverTimezone=UTC
            jdbc:sqlserver://a;databaseName=x --password p    | --connect jdbc:sqlserver://a;databaseName=y
            jdbc:oracle:thin:@//a:1521/x --password p         | --connect jdbc:oracle:thin:@//a:1521/y
            jdbc:mysql://a/x --password p                     | --connect jdbc:mysql://b/x --password-file f
            jdbc:mysql://a/x --password-file f                | --connect jdbc:mysql://b/x
            jdbc:mysql://a/x --connection-params useSSL=true  | --connect jdbc:mysql://b/x
            jdbc:mysql://a/x?password=p                       | --connect jdbc:mysql://b/x
            """)
    void otherChangesOfTheLoginPass(String login, String overrides) {
        assertThat(apply(parse("--connect " + login), parse(overrides)).flags())
                .containsAllEntriesOf(parse(overrides).flags());
    }

    @Test
    void aConnectorsPasswordIsBoundToItsOwnHost() {
        FlagGroup lake = FlagGroup.of("Lake", Tool.IMPORT);
        Flag host = lake.flag("lake-host", FlagValueType.NAME, "");
        Flag password = lake.flag("lake-password", FlagValueType.SECRET, "");
        SqoopCommand saved = parse("--connect jdbc:mysql://a/x").with(host, "a").with(password, "p");

        assertThat(apply(saved, parse("--connect jdbc:mysql://b/x")).text(password))
                .contains("p");
        assertThatThrownBy(() -> apply(saved, parse("").with(host, "b")))
                .hasMessageContaining("stored --lake-password is not sent");
    }

    private static SqoopCommand apply(SqoopCommand saved, SqoopCommand overrides) {
        return SavedJobFlagOverrides.apply(saved, overrides, ConnectorRegistry.STANDARD);
    }

    private static SqoopCommand parse(String flags) {
        return SqoopCommandParser.parse(
                Tool.IMPORT, Argument.numbered(List.of(flags.split(" "))), ConnectorRegistry.STANDARD);
    }
}

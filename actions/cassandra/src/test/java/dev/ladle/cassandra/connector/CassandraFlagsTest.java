package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.saved.SavedJobFlagOverrides;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CassandraFlagsTest {
    private static final ConnectorRegistry CONNECTORS = ConnectorRegistry.builtIn();

    private static SqoopCommand parse(String line) {
        String words = line.replace("@", "--connect jdbc:h2:mem: --cassandra-keyspace k --cassandra-table t");
        return SqoopCommandParser.parse(Argument.numbered(List.of(words.split(" "))), CONNECTORS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    cql-import --connect jdbc:h2:mem: --table t | cql-import needs --cassandra-keyspace
                    cql-export @                                | cql-export needs --table
                    cql-import @ -e $CONDITIONS                 | needs --split-by to run in parallel
                    cql-import @ --table t --target-dir d       | cql-import does not take --target-dir
                    cql-import --cassandra-passwordcanary       | cql-import has no such flag
                    cql-import @ --cassandra-enable-kerberos    | neither reads nor writes Cassandra with Kerberos
                    cql-import @ --cassandra-password canary --cassandra-password-file f | cannot be used together
                    """)
    void refusesWhatCannotRun(String line, String message) {
        assertThatThrownBy(() -> SqoopFlagRules.check(parse(line), CONNECTORS))
                .hasMessageContaining(message)
                .hasMessageNotContaining("canary");
    }

    @Test
    void overwritingDuplicatesImpliesOneReader() {
        assertThat(SqoopFlagRules.check(
                        parse("cql-import @ -e $CONDITIONS --cassandra-overwrite-duplicates"), CONNECTORS))
                .isEmpty();
    }

    @Test
    void anOverrideFindsItsToolAndReplacesItsAlternative() {
        SqoopCommand overrides = SqoopCommandParser.parseNested(
                        parse("job --exec j -- --cassandra-password-file f --where 1=1"), CONNECTORS)
                .orElseThrow();

        assertThat(overrides.tool()).isEqualTo(CassandraFlags.CQL_IMPORT);
        assertThat(SavedJobFlagOverrides.apply(parse("cql-import --cassandra-password old"), overrides, CONNECTORS)
                        .flags())
                .containsOnlyKeys(CassandraFlags.CASSANDRA_PASSWORD_FILE, Flag.WHERE);
    }
}

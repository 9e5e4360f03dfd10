package dev.ladle.sqoop.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.Finding;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.XmlReader;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an action's text becomes words, and what validation and planning make of them. */
class SqoopActionArgumentsTest {
    private static final String H2 = "--connect jdbc:h2:mem:shop";

    private static Element action(String children) {
        return XmlReader.read(("<sqoop>\n" + children + "</sqoop>").getBytes(UTF_8), "workflow.xml");
    }

    private static Element command(String text) {
        return action("<command><![CDATA[" + text + "]]></command>");
    }

    private static Element args(String... words) {
        return action(Stream.of(words).map(word -> "<arg>" + word + "</arg>\n").collect(Collectors.joining()));
    }

    private static List<String> words(Element body, Map<String, String> configuration) {
        return new SqoopActionArguments(text -> text, words -> words, ConnectorRegistry.STANDARD)
                .of(body, configuration).stream().map(Argument::text).toList();
    }

    private static List<String> words(String command) {
        return words(command(command), Map.of());
    }

    private List<Finding> check(Element body) {
        return new SqoopAction().check(body, Map.of(), getClass().getClassLoader());
    }

    @Test
    void aCommandThatSqoopAcceptsIsSplitOnSpacesAlone() {
        assertThat(words("SQOOP import  --null-string '\\\\N' --where \"a>1\" --query SELECT\t*\nFROM\tt"))
                .containsExactly(
                        "import", "--null-string", "'\\\\N'", "--where", "\"a>1\"", "--query", "SELECT\t*\nFROM\tt");
    }

    @Test
    void aCommandThatSqoopRejectsIsSplitAsItWasPasted() {
        assertThat(words("sqoop import \\\n --query \"SELECT 'a b' WHERE \\$CONDITIONS\" \\ \n"
                        + " --fields-terminated-by \\t --null-string '\\\\N' --null-non-string \\\\N"))
                .containsExactly(
                        "import",
                        "--query",
                        "SELECT 'a b' WHERE $CONDITIONS",
                        "--fields-terminated-by",
                        "\\t",
                        "--null-string",
                        "\\\\N",
                        "--null-non-string",
                        "\\\\N");
        assertThat(words("import --table t\n  -m 1")).containsExactly("import", "--table", "t", "-m", "1");
        assertThat(words("job --create j -- eval -e 'DROP TABLE t'")).endsWith("-e", "DROP TABLE t");
        assertThat(words("job --exec j -- --where \"id > 1\"")).endsWith("--where", "id > 1");
    }

    @Test
    void shellsplitterAppliesQuotesAndBackslashesEverywhere() {
        Map<String, String> on = Map.of("oozie.action.sqoop.shellsplitter", "True");

        assertThat(words(command("import\t--table 'a\\b' --where \"x \\\"y\\\"\" --null-string \\\\N ''"), on))
                .containsExactly("import", "--table", "a\\b", "--where", "x \"y\"", "--null-string", "\\N", "");
        assertThatThrownBy(() -> words(command("eval -e 'open"), on))
                .isInstanceOfSatisfying(
                        ActionException.class, e -> assertThat(e.code()).isEqualTo("SQOOP002"));
    }

    @Test
    void eachArgIsOneWord() {
        assertThat(words(args("sqoop", "import", " a b ", ""), Map.of())).containsExactly("import", "a b", "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${whole}",
                "--options-file shared.txt --table t",
                "import --options-file login.txt --table t",
                "import ${login} --table ${wf:conf('a b')} -m ${ n } --incremental ${mode} --check-column id",
                "import -D ${setting} -D${other} --connect ${url} --query ${sql} --fields-terminated-by ${separator}",
                "import --connect jdbc:mysql://${host}:${port}/shop --driver com.mysql.jdbc.Driver --table t ${more} -z",
                "import --connect ${url} --${flag} value --compression-codec ${codec} --map-column-java ${types}",
                "job --exec ${name} --meta-connect ${url} -- --last-value ${from}",
                "job --create j -- ${tool} --table t"
            })
    void findsNoFaultInWhatItCannotKnow(String text) {
        assertThat(check(command(text))).isEmpty();
    }

    @Test
    void aMisspeltFlagIsAnErrorAtItsOwnLine() {
        assertThat(check(args("import", "--connect", "${url}", "--tabel", "t")))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.severity()).isEqualTo(Finding.Severity.ERROR);
                    assertThat(finding.place().line()).isEqualTo(5);
                    assertThat(finding.message()).isEqualTo("import has no flag --tabel. Did you mean --table?");
                });
    }

    @Test
    void findsMissingAndConflictingFlags() {
        assertThat(Stream.of(
                                args("export", "--connect", "${url}", "--table", "${table}"),
                                command("import ${login} --append --delete-target-dir"),
                                command("job --create j -- import " + H2))
                        .flatMap(body -> check(body).stream()))
                .extracting(Finding::message)
                .containsExactly(
                        "export needs --export-dir",
                        "--append and --delete-target-dir cannot be used together",
                        "import needs --table or --query");
    }

    @Test
    void whatWouldNotRunHereIsAWarning() {
        assertThat(check(command("import --connect jdbc:teradata://${host}/x --table t --hbase-table h"
                        + " --compression-codec brotli -- --batch-size 9")))
                .allMatch(finding -> finding.severity() == Finding.Severity.WARNING)
                .extracting(Finding::subject)
                .containsExactly(
                        "sqoop flag --hbase-table",
                        "sqoop flag --batch-size",
                        "JDBC driver for jdbc:teradata:",
                        "codec brotli");
        assertThat(check(command("import-mainframe --dataset d")))
                .extracting(Finding::subject)
                .containsExactly("sqoop tool import-mainframe");
    }

    @Test
    void describesACommandWithoutItsPasswords() {
        Element body =
                command("job --create j -- import --connect jdbc:h2:mem:x;PASSWORD=canary --password canary -m1");

        assertThat(new SqoopAction().describe(body, Map.of()))
                .containsExactly(
                        "sqoop job",
                        "  --create j",
                        "  sqoop import",
                        "    --connect jdbc:h2:mem:x;PASSWORD=****",
                        "    --password ****",
                        "    --num-mappers 1");
    }
}

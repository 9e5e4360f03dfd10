package dev.ladle.sqoop.arguments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqoopCommandParserTest {
    private static SqoopCommand parse(String... words) {
        return SqoopCommandParser.parse(Argument.numbered(List.of(words)), ConnectorRegistry.STANDARD);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-m 2", "--m 2", "-m2", "-m=2", "--num-mappers 2", "-num-mappers=2", "-m \"2\"", "-m 2 -m 3"})
    void takesEverySpellingOfAFlag(String spelling) {
        assertThat(parse(("import " + spelling).split(" ")).flags()).isEqualTo(Map.of(Flag.NUM_MAPPERS, "2"));
    }

    @Test
    void keepsValuesThatOnlyLookLikeFlags() {
        SqoopCommand command = parse(
                "import", "--last-value", "-1", "--null-string=", "--password", "-e9!", "--where=a=-m", "--P", "--z");

        assertThat(command.flags())
                .containsEntry(Flag.LAST_VALUE, "-1")
                .containsEntry(Flag.NULL_STRING, "")
                .containsEntry(Flag.PASSWORD, "-e9!")
                .containsEntry(Flag.WHERE, "a=-m")
                .containsKeys(Flag.P, Flag.COMPRESS);
    }

    @Test
    void stripsOnePairOfDoubleQuotesOnly() {
        SqoopCommand command = parse("import", "--table", "\"\"T\"\"", "--null-string", "'x'", "--enclosed-by", "\"");

        assertThat(command.flags())
                .isEqualTo(Map.of(Flag.TABLE, "\"T\"", Flag.NULL_STRING, "'x'", Flag.ENCLOSED_BY, "\""));
    }

    @Test
    void readsGenericArguments() {
        HadoopGenericArguments generic = parse(
                        "export",
                        "-Da=1",
                        "-D",
                        "b=x=y",
                        "-D c=3",
                        "-fs",
                        "local",
                        "--jt=local",
                        "-libjars",
                        "a.jar, b.jar",
                        "-conf",
                        "site.xml",
                        "-files",
                        "f#g",
                        "-archives",
                        "z.zip",
                        "--table",
                        "t")
                .generic();

        assertThat(generic.settings())
                .containsAllEntriesOf(Map.of("a", "1", "b", "x=y", "c", "3", "fs.defaultFS", "file:///"))
                .containsEntry("mapreduce.framework.name", "local");
        assertThat(List.of(generic.jars(), generic.configurations(), generic.files(), generic.archives()))
                .containsExactly(List.of("a.jar", "b.jar"), List.of("site.xml"), List.of("f#g"), List.of("z.zip"));
    }

    @Test
    void keepsAJobsCommandWholeWithItsOwnSeparator() {
        SqoopCommand job = parse("job", "--create", "j", "--", "import", "--table", "t", "--", "--schema", "s");

        assertThat(SqoopCommandParser.parse(job.trailing(), ConnectorRegistry.STANDARD)
                        .flags())
                .isEqualTo(Map.of(Flag.TABLE, "t", Flag.SCHEMA, "s"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    imprt                        | argument 1: there is no tool imprt. Did you mean import?
                    --import                     | Did you mean import?
                    --connect                    | the tool's name must come first
                    import,--tabel,t             | argument 2: import has no flag --tabel. Did you mean --table?
                    import,--tab,t               | Did you mean --table?
                    import,--Table,t             | Did you mean --table?
                    import,--as-avrofile         | Did you mean --as-avrodatafile?
                    import,--split,id            | Did you mean --split-by?
                    import,--tabldept_emp        | 'sqoop help import' lists its flags
                    import,--mysql-delimiters-m1 | Did you mean --mysql-delimiters?
                    import,--m1                  | Did you mean -m1?
                    import,--direct,true         | argument 3: expected a flag after --direct, which takes no value
                    import,--direct=true         | --direct takes no value
                    import,--table,t,-Da=b       | must come straight after 'import'
                    import,-D,a                  | -D takes name=value
                    import,--table,--where,x     | argument 2: --table needs a value
                    import,--table               | --table needs a value
                    import,--table t             | --table and what is beside it are one argument
                    import,--schema,s            | --schema must follow a lone --
                    export,--split-by,id         | export does not take --split-by
                    eval,-m,1                    | eval does not take --num-mappers
                    job,--exec,j,--where,x       | A saved command's flags follow a lone --
                    import,\u2013table,t         | typographic dash (U+2013)
                    import,-\u2014table,t        | typographic dash (U+2014)
                    import,--table\u00a0t        | no-break or invisible space (U+00A0)
                    import,\u200b--table,t       | no-break or invisible space (U+200B)
                    import,--where,\u201cid,>,3  | the value of --where starts with a curly quote (U+201C)
                    import,--escaped-by,\u2018^\u2019 | curly quote (U+2018)
                    import-mainframe             | Ladle does not support the import-mainframe tool
                    """)
    void namesTheCauseOfAMistake(String words, String message) {
        assertThatThrownBy(() -> parse(words.split(",")))
                .isInstanceOf(LadleException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "import,--password,my,canary",
                "import,--password,my,-canary",
                "import,--pasword,canary",
                "import,--pasword=canary",
                "import,--passwordcanary",
                "import,--password:canary",
                "import,--password canary",
                "import,--password\u00a0canary",
                "import,\u2013password=canary",
                "import,-pcanary",
                "import,-P,canary",
                "import,-P=canary",
                "import,jdbc:mysql://db/shop?password=canary",
                "import,--conect=jdbc:mysql://db/shop?password=canary",
                "import,--connect,mysql://db/shop?password=canary",
                "import,--table,t,-Dsecret=canary",
                "import --password canary",
                "import,--,-pcanary",
                "import,--,--password=canary",
                "merge,--password=canary"
            })
    void neverRepeatsAPassword(String words) {
        assertThatThrownBy(() -> SqoopFlagRules.check(parse(words.split(",")), ConnectorRegistry.STANDARD))
                .isInstanceOf(LadleException.class)
                .hasMessageNotContaining("canary");
    }

    @Property(tries = 200, seed = "147")
    void wordsParseBackToTheSameCommand(@ForAll("values") String value) {
        SqoopCommand command = new SqoopCommand(
                Tool.IMPORT,
                new HadoopGenericArguments(
                        Map.of("name", value), List.of("c.xml"), List.of("a.jar"), List.of(), List.of()),
                Map.of(Flag.PASSWORD, value, Flag.WHERE, value, Flag.SCHEMA, value, Flag.P, ""),
                List.of());

        assertThat(SqoopCommandParser.parse(Argument.numbered(command.words()), ConnectorRegistry.STANDARD))
                .isEqualTo(command);
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.of("--", "-m", "--table", "\"", "'", "=", " ", "\n", "\\", "é", "\u201c", "x")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }
}

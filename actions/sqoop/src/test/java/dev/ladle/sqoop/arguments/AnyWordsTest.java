package dev.ladle.sqoop.arguments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.sqoop.saved.SqoopJobProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Words as scripts produce them when a variable is unset or quotes reach the parser. */
class AnyWordsTest {
    private static final List<String> VALUES = List.of(
            "",
            " ",
            ",",
            "\"",
            "\"\"",
            "--",
            "-",
            "=",
            "a=b",
            "\"a=b\"",
            "\"\"a\"\"",
            "1",
            "-1",
            "99999999999",
            "\\",
            "\\0",
            "\\u12",
            "\n",
            "é",
            "😀",
            "append",
            "jdbc:x:y",
            "$CONDITIONS",
            "-D",
            "-conf",
            "-libjars",
            "-Da=\"b\"");

    @ParameterizedTest
    @ValueSource(strings = {"-D \"db.password=hunter2\"", "-D\"db.password=hunter2\"", "--D=db.password=hunter2"})
    void aSettingIsFoundInAnySpelling(String words) {
        assertThat(parse("import " + words).generic().settings()).isEqualTo(Map.of("db.password", "hunter2"));
        assertThat(ArgumentSecrets.in(words(words))).containsExactly("hunter2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "import -jt --append --table t | -jt needs a value",
                "import -libjars --delete-target-dir | -libjars needs a value",
                "import -fs= --table t | -fs has an empty value",
                "export --update-key , | --update-key has an empty value",
                "import --merge-key , | --merge-key has an empty value",
                "import --columns , | --columns has an empty value",
                "job --meta-passwordhunter2 | job has no such flag",
                "import -- --hs2-passwordhunter2 | Ladle does not support argument 3"
            })
    void anUnsetVariableOrMissingBlankChangesNothingSilently(String words, String message) {
        assertThatThrownBy(() -> SqoopFlagRules.check(parse(words), ConnectorRegistry.STANDARD))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"--query VACUUM, eval", "--update-key id, export", "-m 2, import"})
    void overridesAreValidatedForAToolThatTakesThem(String overrides, String tool) {
        SqoopCommand nested = SqoopCommandParser.parseNested(
                        parse("job --exec j -- " + overrides), ConnectorRegistry.STANDARD)
                .orElseThrow();

        SqoopFlagRules.checkFlags(nested, ConnectorRegistry.STANDARD, false);
        assertThat(nested.tool()).hasToString(tool);
    }

    @Test
    void anyWordsAreRefusedWithAMessageOrSurviveBeingSaved() {
        Random random = new Random(1);
        int accepted = 0;
        for (int round = 0; round < 4000; round++) {
            List<String> words = randomWords(random);
            SqoopCommand command;
            try {
                ArgumentSecrets.in(Argument.numbered(words));
                command = SqoopCommandParser.parse(Argument.numbered(words), ConnectorRegistry.STANDARD);
                SqoopFlagRules.checkFlags(command, ConnectorRegistry.STANDARD, false);
                SqoopJobProperties.show(command);
            } catch (LadleException refused) {
                assertThat(refused).as("%s", words).message().isNotBlank();
                continue;
            }
            accepted++;
            assertThat(SqoopCommandParser.parse(Argument.numbered(command.words()), ConnectorRegistry.STANDARD))
                    .as("%s", words)
                    .returns(command.flags(), SqoopCommand::flags)
                    .returns(command.generic(), SqoopCommand::generic);
        }
        assertThat(accepted).isGreaterThan(500);
    }

    private static List<String> randomWords(Random random) {
        Tool tool = pick(List.of(Tool.IMPORT, Tool.EXPORT, Tool.EVAL, Tool.MERGE), random);
        List<String> words = new ArrayList<>(List.of(tool.toString()));
        if (random.nextInt(3) == 0) {
            words.addAll(List.of(pick(List.of("-D", "-conf", "-files", "-fs"), random), pick(VALUES, random)));
        }
        for (int left = random.nextInt(4); left > 0; left--) {
            Flag flag = pick(ConnectorRegistry.STANDARD.flagsOf(tool), random);
            words.add(flag.toString());
            if (flag.takesValue()) {
                words.add(pick(VALUES, random));
            }
        }
        return words;
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static SqoopCommand parse(String words) {
        return SqoopCommandParser.parse(words(words), ConnectorRegistry.STANDARD);
    }

    private static List<Argument> words(String text) {
        return Argument.numbered(List.of(text.split(" ")));
    }
}

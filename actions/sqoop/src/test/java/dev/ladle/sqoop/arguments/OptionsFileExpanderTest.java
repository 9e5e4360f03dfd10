package dev.ladle.sqoop.arguments;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsFileExpanderTest {
    @TempDir
    Path directory;

    private List<Argument> expand() {
        return OptionsFileExpander.expand(
                Argument.numbered(List.of("--options-file", "opts", "-z")), directory::resolve);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsAFileAsAnyEditorSavesIt(String lineEnd) throws IOException {
        String text = "\uFEFFimport\n\n # note\n  --where \t\nname LIKE \\\n 'é%'\n--null-string\n''\n--table\n\"a b\"";
        Files.writeString(directory.resolve("opts"), text.replace("\n", lineEnd));

        assertThat(expand())
                .extracting(Argument::text)
                .containsExactly("import", "--where", "name LIKE 'é%'", "--null-string", "", "--table", "a b", "-z");
    }

    @Test
    void anErrorNamesTheLine() throws IOException {
        Files.writeString(directory.resolve("opts"), "import\n# login\n--password canary\n");

        assertThatThrownBy(() -> SqoopCommandParser.parse(expand(), ConnectorRegistry.STANDARD))
                .hasMessageStartingWith("opts:3: --password and what is beside it are one argument")
                .hasMessageNotContaining("canary");
    }

    @ParameterizedTest
    @CsvSource({
        "\"canary,opts:2: the quote is not closed",
        "canary\\,opts:2: a backslash continues",
        "--options-file,cannot name another"
    })
    void refusesAMalformedLine(String line, String message) throws IOException {
        Files.writeString(directory.resolve("opts"), "--password\n" + line);

        assertThatThrownBy(this::expand).hasMessageContaining(message).hasMessageNotContaining("canary");
    }

    @Test
    void refusesAFileThatIsMissingHugeOrInAnotherEncoding() throws IOException {
        assertThatThrownBy(this::expand).hasMessageEndingWith("opts does not exist");

        Files.writeString(directory.resolve("opts"), "import", UTF_16);
        assertThatThrownBy(this::expand).hasMessageContaining("is not UTF-8");

        Files.writeString(directory.resolve("opts"), "import", UTF_16LE);
        assertThatThrownBy(this::expand).hasMessageContaining("is not UTF-8");

        Files.writeString(directory.resolve("opts"), "#".repeat((1 << 20) + 1));
        assertThatThrownBy(this::expand).hasMessageContaining("limit of 1 MiB");
    }
}

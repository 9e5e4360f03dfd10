package dev.ladle.sqoop.arguments;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the manual's flag tables equal to the code's. */
class ManualTest {
    private static final Path MANUAL = Path.of("../../docs/sqoop.md");

    @Test
    void theManualListsEveryFlagAsTheCodeHasIt() throws IOException {
        String manual = Files.readString(MANUAL);
        String expected =
                Arrays.stream(FlagGroup.values()).map(ManualTest::section).collect(Collectors.joining());
        Path copy = Files.writeString(Path.of("target/flags.md"), expected);

        assertThat(manual.substring(manual.indexOf("### " + FlagGroup.values()[0].title())) + "\n")
                .as("the end of the manual, which %s has as it should be", copy.toAbsolutePath())
                .isEqualTo(expected);
    }

    private static String section(FlagGroup topic) {
        List<Flag> flags = Arrays.stream(Flag.values())
                .filter(flag -> flag.topic() == topic)
                .toList();
        if (topic.support() == FlagGroup.Support.REFUSED) {
            return flags.stream()
                    .map(flag -> "`" + flag + "`")
                    .collect(Collectors.joining(", ", "### Refused: " + topic.title() + "\n\n", "\n\n"));
        }
        return flags.stream()
                .map(flag -> "| `%s` | %s | %s |\n"
                        .formatted(flag.synopsis().replace("|", "\\|"), tools(flag), flag.summary()))
                .collect(Collectors.joining(
                        "", "### " + topic.title() + "\n\n| Flag | Tools | Meaning |\n|---|---|---|\n", "\n"));
    }

    private static String tools(Flag flag) {
        if (Arrays.stream(Tool.values()).allMatch(flag::belongsTo)) {
            return "all";
        }
        return Arrays.stream(Tool.values()).allMatch(tool -> flag.belongsTo(tool) == Flag.CONNECT.belongsTo(tool))
                ? "all that connect"
                : Arrays.stream(Tool.values())
                        .filter(flag::belongsTo)
                        .map(Tool::toString)
                        .collect(Collectors.joining(", "));
    }
}

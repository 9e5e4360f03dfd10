package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.Tool;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.transfer.error.TransferOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual's flag tables equal to the code's. */
class FlagTablesTest {
    private static final ConnectorRegistry CONNECTORS = ConnectorRegistry.builtIn();
    private static final Path MANUAL = Path.of("../docs/sqoop.md");

    @Test
    void theManualListsEveryFlagAsTheCodeHasIt() throws IOException {
        String manual = Files.readString(MANUAL);
        String expected = CONNECTORS.flags().stream()
                .map(Flag::group)
                .distinct()
                .map(FlagTablesTest::section)
                .collect(Collectors.joining());
        Path copy = Files.writeString(Path.of("target/flags.md"), expected);

        assertThat(manual.substring(manual.indexOf("### " + FlagGroup.LOGIN.title())) + "\n")
                .as("the end of the manual, which %s has as it should be", copy.toAbsolutePath())
                .isEqualTo(expected);
    }

    @Test
    void everyOptionThatTheMessagesOfTransfersNameIsAFlag() {
        List<String> ofLadlesOwnCommands = List.of("--committed", "--discard", "--from", "--repair");

        assertThat(Stream.of(TransferOption.values())
                        .map(TransferOption::toString)
                        .filter(name -> !ofLadlesOwnCommands.contains(name)))
                .isSubsetOf(CONNECTORS.flags().stream().map(Flag::toString).toList());
    }

    private static String section(FlagGroup topic) {
        List<Flag> flags = CONNECTORS.flags().stream()
                .filter(flag -> flag.group().equals(topic))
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
        if (CONNECTORS.tools().stream().allMatch(flag::belongsTo)) {
            return "all";
        }
        return CONNECTORS.tools().stream().allMatch(tool -> flag.belongsTo(tool) == Flag.CONNECT.belongsTo(tool))
                ? "all that connect"
                : CONNECTORS.tools().stream()
                        .filter(flag::belongsTo)
                        .map(Tool::toString)
                        .collect(Collectors.joining(", "));
    }
}

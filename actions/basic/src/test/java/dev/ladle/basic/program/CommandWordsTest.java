package dev.ladle.basic.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.schema.xml.Place;
import org.junit.jupiter.api.Test;

class CommandWordsTest {
    @Test
    void honoursQuotesAndBackslashesAndExpandsNothing() {
        assertThat(CommandWords.split(" a\t'b \\ c'd \"e \\\" \\n $f\" g\\ h '' *\n", Place.of("test")))
                .containsExactly("a", "b \\ cd", "e \" \\n $f", "g h", "", "*");
    }
}

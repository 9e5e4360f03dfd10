package dev.ladle.sqoop.arguments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Flag;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimiterEscapesTest {
    @ParameterizedTest
    @CsvSource({
        "\\t,9",
        "\\001,1",
        "\\01,1",
        "\\0001,1",
        "\\0x01,1",
        "\\0174,124",
        "|~|,124",
        "\\,92",
        "\\\\,92",
        "\\0,0",
        "þ,254"
    })
    void readsADelimiter(String typed, int code) {
        assertThat((int) DelimiterEscapes.character(Flag.ESCAPED_BY, typed)).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\\q", "\\r\\n", "\\0x", "\\08", "\\0x10000", "😀"})
    void refusesWhatIsNoCharacter(String typed) {
        assertThatThrownBy(() -> DelimiterEscapes.character(Flag.ESCAPED_BY, typed))
                .hasMessageStartingWith("--escaped-by");
    }

    @Test
    void spellsEveryCharacterSoThatItReadsBack() {
        assertThat(IntStream.rangeClosed(0, Character.MAX_VALUE))
                .allMatch(code ->
                        DelimiterEscapes.character(Flag.ESCAPED_BY, DelimiterEscapes.spell((char) code.intValue()))
                                == code);
    }

    @Test
    void nullMarkersAreJavaLiteralsThatForgiveABareBackslash() {
        assertThat(Stream.of("\\\\N", "\\N", "\\\\\\\\N", "\\t\\001", "\\u00e9", "'\\\\N'", "$1\\")
                        .map(DelimiterEscapes::text))
                .containsExactly("\\N", "\\N", "\\\\N", "\t\u0001", "é", "'\\N'", "$1\\");
    }
}

package dev.ladle.transfer.format.text;

import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.format.TextDialect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AmbiguousQuoteCheckTest {
    private static final TextDialect COMMAS = TextDialect.defaults();
    private static final TextDialect SEMICOLONS = COMMAS.withDelimiters(';', '\n');
    private static final String STRAY = "1,\"hello,10\n2,plain,20\n3,nail 5\",30\n";

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(
            strings = {
                STRAY,
                "1,\"hello,10\r\n3,nail 5\",null\r\n4,plain,40\r\n",
                "1,\"hello,10\n2,broken, by a comma,20\n3,nail 5\",30\n",
                "1,\"Jaws\",10\n2,plain,20\n"
            })
    void stopsWhereBothReadingsFit(String content) {
        assertThatThrownBy(() -> read(content, COMMAS))
                .hasMessageContainingAll("data:1", "--input-enclosed-by '\\000'", "--input-optionally-enclosed-by");
    }

    /** The length of the first word decides where in a line the start of the field leaves the buffer. */
    @ParameterizedTest
    @ValueSource(strings = {"hello", "hello people"})
    void stopsAtQuotesThatAreMegabytesApart(String word) {
        String start = "1,\"" + word + ",10\n" + "2,plain,20\n".repeat(500_000);
        for (String end : List.of("3,nail 5\",30\n", "3," + "x".repeat(9 << 20) + "\",30\n")) {
            assertThatThrownBy(() -> read(start + end, COMMAS)).hasMessageContainingAll("data:1", "join 500002 lines");
        }
        assertThatThrownBy(() -> read("1,\"" + "x".repeat(9 << 20) + ",10\n3,nail 5\",30\n", COMMAS))
                .hasMessageContainingAll("data:1", "join 2 lines");
    }

    @ParameterizedTest
    @ValueSource(strings = {"abc", "ab,", "ab\n"})
    void readsALongValueThatFitsInNoOtherWay(String part) throws IOException {
        String value = part.repeat(2 << 20);
        assertThat(read("1,\"" + value + "\",10\n", COMMAS).equals(List.of(row("1", value, "10"))))
                .isTrue();
    }

    @Test
    void eitherFlagSettlesIt() throws IOException {
        assertThat(read(STRAY, COMMAS.withQuote('\0', true)))
                .containsExactly(row("1", "\"hello", "10"), row("2", "plain", "20"), row("3", "nail 5\"", "30"));
        assertThat(read(STRAY, COMMAS.withQuote('"', false)))
                .containsExactly(row("1", "hello,10\n2,plain,20\n3,nail 5", "30"));
    }

    @Test
    void readsCsvThatFitsInNoOtherWay() throws IOException {
        assertThat(read("1,\"a\nb\",10\n", COMMAS)).containsExactly(row("1", "a\nb", "10"));
        assertThat(read("1,\"a,b\nc,d\",10\n", COMMAS)).containsExactly(row("1", "a,b\nc,d", "10"));
        assertThat(read("1,\"a\",10\n2,null,20\n", COMMAS)).containsExactly(row("1", "a", "10"), row("2", null, "20"));
        assertThat(read("1,\"null\",10\n2,b,20\n3,\"\",30\n", COMMAS))
                .containsExactly(row("1", "null", "10"), row("2", "b", "20"), row("3", "", "30"));
        assertThat(read(STRAY + "4,\"a,b\",40\n", COMMAS)).hasSize(2);
    }

    @Test
    void doesNotTakeFieldsThatQuotesJoinForAShortRecord() {
        TestFiles files = new TestFiles(root);
        assertThatThrownBy(
                        () -> files.read(files.save("data", "1,\"a,b\"\n"), layout("id int, x string, y string", UTC)))
                .hasMessageContainingAll("data:1", "--input-enclosed-by");
    }

    @Test
    void stopsAtASpreadsheetsQuotesUnderAnotherDelimiter() throws IOException {
        for (String content : List.of("1;\"a \"\"b\"\"\";10\n", "id;body;n\n1;\"a\";10\n", "1;\"a;b\";10\n")) {
            assertThatThrownBy(() -> read(content, SEMICOLONS)).hasMessageContaining("--input-optionally-enclosed-by");
        }
        assertThat(read("1;\"Jaws\";10\n", SEMICOLONS)).containsExactly(row("1", "\"Jaws\"", "10"));
    }

    private List<List<String>> read(String content, TextDialect dialect) throws IOException {
        TestFiles files = new TestFiles(root);
        return files.read(files.save("data", content), layout("id int, body string, n int", UTC.withText(dialect)));
    }
}

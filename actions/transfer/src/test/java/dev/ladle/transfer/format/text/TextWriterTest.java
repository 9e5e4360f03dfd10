package dev.ladle.transfer.format.text;

import static dev.ladle.transfer.format.TestFiles.NEW_YORK;
import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextWriterTest {
    private static final TextDialect COMMAS = TextDialect.defaults();
    private static final TextDialect TABS = COMMAS.withDelimiters('\t', '\n');
    private static final String[] NOTES = {"plain", "a,b", "say \"hi\"", "back\\slash", "it's", "", null};

    private TestFiles files;

    @BeforeEach
    void open(@TempDir Path root) {
        files = new TestFiles(root);
    }

    @Test
    void quotesOnlyWhatWouldBeMisread() throws IOException {
        assertThat(printed(COMMAS, "Oak, Upper", "\"Elm\" row", "5\" nail", "null", null, "", "a\nb", "a\rb"))
                .isEqualTo("1,\"Oak, Upper\"\n1,\"\"\"Elm\"\" row\"\n1,5\" nail\n1,\"null\"\n1,null\n1,\n"
                        + "1,\"a\nb\"\n1,\"a\rb\"\n");
    }

    /** Plain text takes a shorter path from the second row on. */
    @Test
    void writesLaterRowsAsTheFirst() throws IOException {
        for (TextDialect dialect : List.of(
                COMMAS,
                COMMAS.withQuote('\'', true),
                COMMAS.withQuote('"', false).withEscape('\\'))) {
            for (String note : NOTES) {
                assertThat(printed(dialect, note, note))
                        .isEqualTo(printed(dialect, new String[] {note}).repeat(2));
            }
        }
    }

    @Test
    void quotesAQuoteBehindLeadingSpaces() throws IOException {
        assertThat(printed(COMMAS, " \"a", " a\"")).isEqualTo("1,\" \"\"a\"\n1, a\"\n");
    }

    @Test
    void quotesALoneEmptyStringAndAFirstRowOfColumnNames() throws IOException {
        assertThat(printed(layout("name string", UTC), List.of(row("name"), row(""), row("name"))))
                .isEqualTo("\"name\"\n\"\"\nname\n");
        assertThat(printed(layout("a string, b string", UTC), List.of(row("a", "b"), row("", ""))))
                .isEqualTo("\"a\",b\n,\n");
    }

    @Test
    void quotesAFirstRowOfNumbersThatAreTheColumnNames() throws IOException {
        assertThat(printed(layout("1 int, 2 int", UTC), List.of(row("1", "2")))).isEqualTo("\"1\",2\n");
    }

    @Test
    void leavesTheReferenceToALargeObjectBareWhereNothingIsEnclosed() throws IOException {
        Layout bare = layout(
                "photo blob, id int", UTC.withText(COMMAS.withQuote('\0', true)).withInlineLobLimit(1));
        assertThat(printed(bare, List.of(row("cafe", "1")))).matches("externalLob\\(lf,_lob/[^,]+,68,2\\),1\n");
    }

    @Test
    void refusesToAddFilesInAnotherDialectOrZone() throws IOException {
        Layout before = layout("at instant", UTC);
        List<InputFile> old = files.find(files.write(before, List.of(row("2024-01-05 01:02:03.0"))));
        Layout after =
                before.with(UTC.withZone(NEW_YORK).withText(TABS.withEscape('^').withNulls("", "")));
        assertThatThrownBy(() -> files.formats.continuing(old, Optional.of(before), after))
                .hasMessageContainingAll(
                        "--fields-terminated-by", "escaping flags", "--null-string", "America/New_York");
    }

    @Test
    void enclosesAndEscapesAsSqoopDoes() throws IOException {
        assertThat(printed(COMMAS.withQuote('"', true).withEscape('\\').withNulls("\\N", "\\N"), NOTES))
                .isEqualTo("""
                        "1","plain"
                        "1","a,b"
                        "1","say \\"hi\\""
                        "1","back\\\\slash"
                        "1","it's"
                        "1",""
                        "1","\\\\N"
                        """);
        assertThat(printed(COMMAS.withQuote('\'', false).withEscape('\\'), NOTES))
                .isEqualTo("1,plain\n1,'a,b'\n1,say \"hi\"\n1,back\\\\slash\n1,it\\'s\n1,\n1,null\n");
        assertThat(printed(COMMAS.withEscape('\\'), "a,b", "\"q\"", "one\ntwo"))
                .isEqualTo("1,a\\,b\n1,\"q\"\n1,one\\\ntwo\n");
    }

    @Test
    void doublesQuotesThatHaveNoEscape() throws IOException {
        assertThat(printed(COMMAS.withQuote('"', false), "say \"hi\", go", "5\" nail"))
                .isEqualTo("1,\"say \"\"hi\"\", go\"\n1,5\" nail\n");
        assertThat(printed(COMMAS.withQuote('"', false).withEscape('"'), "5\" nail"))
                .isEqualTo("1,\"5\"\" nail\"\n");
    }

    @Test
    void refusesWhatABareFileCannotHold() throws IOException {
        assertThat(printed(TABS, "a,b", "\"q")).isEqualTo("1\ta,b\n1\t\"q\n");
        for (String value : List.of("a\tb", "a\nb", "a\rb")) {
            assertThatThrownBy(() -> printed(TABS, value))
                    .isInstanceOf(ValueException.class)
                    .hasMessageContainingAll("column body", "--escaped-by");
        }
        assertThatThrownBy(() -> printed(COMMAS.withQuote('\0', true), "a,b")).isInstanceOf(ValueException.class);
        assertThatThrownBy(() -> printed(TABS, "null")).hasMessageContainingAll("column body", "--null-string");
        assertThat(printed(TABS.withNulls("\\N", "\\N"), "null", null)).isEqualTo("1\tnull\n1\t\\N\n");
    }

    @Test
    void protectsDelimitersInsideNumbersAndTimes() throws IOException {
        Layout spaces = layout(
                "at timestamp, bits binary",
                UTC.withText(COMMAS.withDelimiters(' ', '\n').withEscape('\\')));
        assertThat(printed(spaces, List.of(row("2024-02-29 13:14:15.0", "00ff"))))
                .isEqualTo("2024-02-29\\ 13:14:15.0 00\\ ff\n");
    }

    @Test
    void writesDelimitersBeyondAsciiAsUtf8() throws IOException {
        assertThat(printed(COMMAS.withDelimiters('þ', '§').withEscape('¬'), "éþ¬§"))
                .isEqualTo("1þé¬þ¬¬¬§§");
    }

    @Test
    void printsLongBinaryValuesAsShortOnes() throws IOException {
        List<List<String>> rows = List.of(row("0a".repeat(200_000), "1"));
        String hex = "0a ".repeat(199_999) + "0a";
        Layout layout = layout("raw binary, id int", UTC);
        assertThat(printed(layout, rows)).isEqualTo(hex + ",1\n");
        assertThat(printed(layout.with(UTC.withText(COMMAS.withQuote('\'', true))), rows))
                .isEqualTo("'" + hex + "','1'\n");
    }

    @Test
    void replacesHivesDelimiters() throws IOException {
        Layout layout = layout("body string", UTC.withText(TABS.withHiveReplacement("<br>")));
        assertThat(files.write(layout, List.of(row("a\r\nb\001c")))).hasContent("a<br><br>b<br>c\n");
    }

    @Test
    void keepsBothShowingsOfTheRepeatedHourApart() throws IOException {
        List<List<String>> rows = List.of(
                row("2024-11-03 05:30:00.0", "2024-03-10 02:30:00.0"),
                row("2024-11-03 06:30:00.25", "infinity"),
                row("infinity", "0044-03-15 10:00:00.0 BC"));
        assertThat(printed(layout("zoned instant, plain timestamp", UTC.withZone(NEW_YORK)), rows))
                .isEqualTo("""
                        2024-11-03 01:30:00.0-04:00,2024-03-10 02:30:00.0
                        2024-11-03 01:30:00.25,infinity
                        infinity,0044-03-15 10:00:00.0 BC
                        """);
    }

    @Test
    void refusesADialectThatCannotWorkBeforeAnyRowIsRead() {
        assertThatThrownBy(() -> files.formats.extension(UTC.withText(COMMAS.withEscape(','))))
                .isInstanceOf(TransferException.class)
                .hasMessageContaining("two jobs");
        assertThatThrownBy(() -> files.formats.extension(UTC.withText(TABS.withNulls("\t", "null"))))
                .hasMessageContaining("NULL marker '\\t' holds a delimiter");
    }

    private String printed(TextDialect dialect, String... bodies) throws IOException {
        return printed(
                layout("id int, body string", UTC.withText(dialect)),
                Arrays.stream(bodies).map(body -> row("1", body)).toList());
    }

    /** Whatever is written must also read back. */
    private String printed(Layout layout, List<List<String>> rows) throws IOException {
        Path file = files.write(layout, rows);
        assertThat(files.read(file, layout)).isEqualTo(rows);
        return Files.readString(file);
    }
}

package dev.ladle.transfer.format.text;

import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.format.TextDialect;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextReaderTest {
    private static final TextDialect COMMAS = TextDialect.defaults();
    private static final Layout BIRDS = layout("id int, bird_name string, grams decimal, seen date", UTC);
    private static final Layout CODES = layout("code string, name string", UTC);

    @TempDir
    Path root;

    private TestFiles files;

    @BeforeEach
    void open() {
        files = new TestFiles(root);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,wren,9.5,2024-01-05\n2,coot,null,null\n",
                "1,wren,9.5,2024-01-05\n2,coot,,",
                "\ufeff1,wren,9.5,2024-01-05\r\n2,coot,,\r\n",
                "1,wren,9.5,2024-01-05\r2,coot,,\r",
                "\n \n1,wren,9.5,2024-01-05\n\n2,coot,,\n,,,\n\n",
                "\ufeffid,bird_name,grams,seen\r\n1,wren,9.5,2024-01-05\r\n2,coot,,\r\n",
                "\"ID\",\"Bird Name\",\"Grams\",\"Seen\"\n\"1\",\"wren\",\"9.5\",\"2024-01-05\"\n\"2\",\"coot\",\"\",\"\"\n",
                "seen,id,grams,bird_name\n2024-01-05,1,9.5,wren\n,2,,coot\n",
                "id,bird_name,grams,seen\n1,wren,9.5,2024-01-05\nid,bird_name,grams,seen\n2,coot,,\n",
                "id,bird_name,grams,seen,,\n1,wren,9.5,2024-01-05,,\n2,coot,,,,\n",
                "id, bird_name, grams, seen\n1, \"wren\", 9.5, 2024-01-05\n2, coot, , \n",
                "sep=,\n1,wren,9.5,2024-01-05\n2,coot,,\n",
                " 1.0 ,wren, +9.5,2024/1/5 00:00\n002,coot, , \n"
            })
    void readsFilesAsPeopleSaveThem(String content) throws IOException {
        assertThat(read(content, BIRDS))
                .containsExactly(row("1", "wren", "9.5", "2024-01-05"), row("2", "coot", null, null));
    }

    @Test
    void reportsWhatItSkips() throws IOException {
        read("id,bird_name,grams,seen\n\n1,wren,9.5,2024-01-05\n\n,,,\n", BIRDS);
        assertThat(files.notices)
                .satisfiesExactly(
                        header -> assertThat(header).endsWith("data:1: skipped the line of column names."),
                        blank -> assertThat(blank).endsWith("data: skipped 2 blank lines."),
                        empty -> assertThat(empty).contains("1 blank line of nothing but delimiters"));
    }

    static Stream<Arguments> badFiles() {
        String good = "1,wren,9.5,2024-01-05\n";
        return Stream.of(
                arguments(good + "2,\"a\nb\",1,\n3,coot,heavy,\n", "data:4, column grams: 'heavy' is not a number"),
                arguments(good + "2,coot,1\n", "data:2: the record '2,coot,1' has 3 fields where 4 are expected"),
                arguments(good + "2,coot,1,,surplus\n", "data:2: the record '2,coot,1,,surplus' has 5 fields"),
                arguments(good + "2,coot,1,,\n", "has 5 fields"),
                arguments(good + "2,coot,1,2023-02-29\n", "data:2, column seen: '2023-02-29' is not a date"),
                arguments("1;wren;9,5;2024-01-05\n", "--input-fields-terminated-by ';'"),
                arguments("1\twren\t9.5\t2024-01-05\n", "--input-fields-terminated-by '\\t'"),
                arguments("1\001wren\0019.5\0012024-01-05\n", "--input-fields-terminated-by '\\001'"),
                arguments(
                        "sep=;\n1;wren;9.5;2024-01-05\n", "Remove this line, and add --input-fields-terminated-by ';'"),
                arguments("\"1\";\"wren\";\"9.5\";\"\"\n", "--input-fields-terminated-by"),
                arguments("1,wren,\"9,5\",2024-01-05\n", "decimal comma"),
                arguments("1,wren,9,5,2024-01-05\n", "decimal comma"),
                arguments("1,wren,\"1,234.5\",2024-01-05\n", "thousands separator"),
                arguments("1.000,wren,1,2024-01-05\n", "thousands separator"),
                arguments("1,wren,9.5,05/01/2024\n", "starts with a day or a month"),
                arguments("1,wren,9.5,5 Jan 2024\n", "names its month"),
                arguments("1,wren,#DIV/0!,\n", "failed formula"),
                arguments(good + "Total,,9.5,\n", "row of totals"),
                arguments("1,wren,\\N,\n", "--input-null-non-string '\\\\N'"),
                arguments("Birds of 2024\n\n" + good, "title row"),
                arguments("Birds of 2024,,,\nid,bird_name,grams,seen\n" + good, "title row"),
                arguments("id,bird_name,weight,seen\n" + good, "looks like a header"),
                arguments(good + "2,\"coot,1,\n3,rook,1,\n", "data:2: field 2 opens a quote that is never closed"),
                arguments("1,\"Elm\" row,1,\n", "--input-enclosed-by '\\000'"));
    }

    @ParameterizedTest
    @MethodSource("badFiles")
    void namesThePlaceAndCauseOfABadRecord(String content, String message) {
        assertThatThrownBy(() -> read(content, BIRDS))
                .isInstanceOf(TransferException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesOtherEncodings() throws IOException {
        for (Charset charset : List.of(ISO_8859_1, UTF_16, UTF_16LE)) {
            Path file = files.save("data", "w,Zaunkönig\n".getBytes(charset));
            assertThatThrownBy(() -> files.read(file, CODES)).hasMessageContainingAll("data:1", "another encoding");
        }
        Path ascii = files.save("data", "w,wren\nc,coot\n".getBytes(UTF_16LE));
        assertThatThrownBy(() -> files.read(ascii, CODES)).hasMessageContaining("another encoding");
    }

    @Test
    void tellsAHeaderFromARowWhenAllColumnsAreText() throws IOException {
        assertThat(read("code,name\nw,wren\n", CODES)).containsExactly(row("w", "wren"));
        assertThat(read("code,name\n,\nw,wren\n", CODES)).containsExactly(row("w", "wren"));
        assertThat(read("\"code\",\"name\"\nw,wren\n", CODES)).containsExactly(row("w", "wren"));
        assertThat(read("\"code\",name\n,\n", CODES)).containsExactly(row("code", "name"), row("", ""));
        assertThatThrownBy(() -> read("Birds,\ncode,name\nw,wren\n", CODES))
                .hasMessageContainingAll("data:2", "title row");
        assertThatThrownBy(() -> read("Birds,\n,\ncode,name\nw,wren\n", CODES))
                .hasMessageContainingAll("data:3", "title row");
    }

    @Test
    void takesBlankLinesAsRowsOfASingleColumn() throws IOException {
        assertThat(read("a\n\nb\n", layout("name string", UTC))).containsExactly(row("a"), row(""), row("b"));
        assertThat(read("1\n\n", layout("n int", UTC))).containsExactly(row("1"), row((String) null));
    }

    @Test
    void tellsNullFromText() throws IOException {
        assertThat(read("null,\"null\"\nNULL,\n", CODES)).containsExactly(row(null, "null"), row("NULL", ""));
        assertThat(read(",\"\"\n", codes(COMMAS.withNulls("", "")))).containsExactly(row(null, ""));
        assertThat(read("\\N,\\\\N\nN,null\n", codes(COMMAS.withEscape('\\').withNulls("\\N", "\\N"))))
                .containsExactly(row(null, null), row("N", "null"));
        assertThat(read("\"w\",\"null\"\nw,\"null\"\n", codes(COMMAS.withQuote('"', false))))
                .containsExactly(row("w", null), row("w", "null"));
    }

    @Test
    void followsTheEnclosingFlags() throws IOException {
        assertThat(read("\"a,b\"\n", codes(COMMAS.withQuote('\0', true)))).containsExactly(row("\"a", "b\""));
        assertThat(read(
                        "c\\,d,mid\"quote\n\"a\"\"b\",\"\\\"\"\n",
                        codes(COMMAS.withQuote('"', false).withEscape('\\'))))
                .containsExactly(row("c,d", "mid\"quote"), row("a\"b", "\""));
        assertThatThrownBy(() -> read("\"a\",bare\n", codes(COMMAS.withQuote('"', true))))
                .hasMessageContaining("data:1, column name: 'bare' is not enclosed");
    }

    @Test
    void endsRecordsAtAnotherDelimiterWithOrWithoutALineBreak() throws IOException {
        assertThat(read("a,b\nc;d,e;\nf,g;\n", codes(COMMAS.withDelimiters(',', ';'))))
                .containsExactly(row("a", "b\nc"), row("d", "e"), row("f", "g"));
    }

    @Test
    void fillsColumnsFromPartitionDirectories() throws IOException {
        files.save("in/day=2024-01-05/place=a%2Fb+c/000000_0", "1\n");
        files.save("in/day=__HIVE_DEFAULT_PARTITION__/place=100%/000000_0", "2\n");
        files.save("in/day=2024-01-07/place=x/whole", "own,3,2024-12-31\n");
        files.save("in/_temporary/0/junk", "junk");
        files.save("in/.hidden", "junk");
        assertThat(files.read(root.resolve("in"), layout("place string, id int, day date", UTC)))
                .containsExactly(
                        row("a/b+c", "1", "2024-01-05"), row("own", "3", "2024-12-31"), row("100%", "2", null));
    }

    @Test
    void findsFilesByGlobAndRefusesOneThatMatchesNothing() throws IOException {
        files.save("in/part-0", "a,b\n");
        files.save("in/part-1", "c,d\n");
        files.save("in/_SUCCESS-1", "junk");
        assertThat(files.read(root.resolve("in/*-1"), CODES)).containsExactly(row("c", "d"));
        assertThatThrownBy(() -> files.find(root.resolve("in/*-2"))).hasMessageContaining("in/*-2 does not exist");
    }

    private static Layout codes(TextDialect dialect) {
        return CODES.with(UTC.withText(dialect));
    }

    private List<List<String>> read(String content, Layout layout) throws IOException {
        return files.read(files.save("data", content), layout);
    }
}

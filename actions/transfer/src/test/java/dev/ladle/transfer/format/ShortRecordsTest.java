package dev.ladle.transfer.format;

import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from before their table gained its last columns. */
class ShortRecordsTest {
    private static final Layout GROWN = layout("name string, place string, added string", UTC);

    @TempDir
    Path root;

    private TestFiles files;

    @BeforeEach
    void open() {
        files = new TestFiles(root);
    }

    @Test
    void eachFileHasItsOwnWidth() throws IOException {
        files.save("in/0", "wren\ncoot\n");
        files.save("in/1", "place,name\nwood,jay\n");
        files.save("in/2", "rook,field,new\n");

        assertThat(files.read(root.resolve("in"), GROWN))
                .containsExactly(
                        row("wren", null, null),
                        row("coot", null, null),
                        row("jay", "wood", null),
                        row("rook", "field", "new"));
        assertThat(files.notices).anyMatch(notice -> notice.contains("in/0 has no field for place, added."));
    }

    @Test
    void aPartitionStillFillsItsColumn() throws IOException {
        files.save("in/dt=20200101/0", "1\n");

        assertThat(files.read(root.resolve("in"), layout("id int, added int, dt date", UTC)))
                .containsExactly(row("1", null, "2020-01-01"));
    }

    @ParameterizedTest
    @ValueSource(strings = {FormatOptions.TEXT, FormatOptions.SEQUENCE})
    void readsWhatAnEarlierImportWrote(String format) throws IOException {
        Path file = files.write(layout("name string, place string", UTC.withFormat(format)), List.of(row("a", "b")));

        assertThat(files.read(file, GROWN)).containsExactly(row("a", "b", null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            a,b,c/d,e/        # data:2: the record 'd,e' has 2 fields where 3 are expected
            a,b/c,d,e/        # only in all of its records
            a,b/c/            # only in all of its records
            a,b               # has 2 fields where 3 are expected
            a;b;c/            # --input-fields-terminated-by ';'
            a~b/              # has 1 field where 3 are expected
            Smith, J;b;c/     # --input-fields-terminated-by ';'
            Birds/a;b;c/      # --input-fields-terminated-by ';'
            Birds/a,b,c/      # title row
            name,added/a,b/   # looks like a header
            {"name":"a"}/     # is JSON
            """)
    void refusesRecordsThatAreShortForAnotherReason(String lines, String message) {
        assertThatThrownBy(() -> files.read(files.save("data", lines.replace('/', '\n')), GROWN))
                .hasMessageContaining(message);
    }

    @Test
    void refusesToLeaveOutAColumnThatIsNotNullable() {
        Column required = new Column("n", Kind.INT, Types.INTEGER, "int", 0, 0, false);
        Schema schema =
                new Schema(Optional.empty(), List.of(GROWN.schema().columns().get(0), required));

        assertThatThrownBy(() -> files.read(files.save("data", "a\n"), new Layout(schema, UTC)))
                .hasMessageContaining("has 1 field where 2 are expected");
    }
}

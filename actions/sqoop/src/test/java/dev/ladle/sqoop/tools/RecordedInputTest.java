package dev.ladle.sqoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an import has recorded in a directory decides how exports and merges read it. */
@Tag("servers")
class RecordedInputTest {
    private static final String EDITED = "-D ladle.input.check-files=false";
    private static final String BY_FLAGS = "-D ladle.input.recorded-layout=false";
    private static final String APPEND = "--table t --target-dir out --incremental append --check-column id";

    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute("CREATE TABLE t (id serial PRIMARY KEY, amount int)", "CREATE TABLE back (id int, amount int)");
    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
        addRows();
    }

    @AfterEach
    void close() {
        shell.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--as-textfile",
                "-z",
                "--as-avrodatafile",
                "--as-parquetfile",
                "--as-sequencefile",
                "--sqoop2-records"
            })
    void aFileThatIsMissingOrCutShortStopsTheExport(String format) throws IOException {
        run("import", "--table t --target-dir out -m 2 " + format);
        Path second = parts().get(1);
        byte[] whole = Files.readAllBytes(second);
        String name = second.getFileName().toString();

        for (int length : List.of(whole.length - 4, 0)) {
            Files.write(second, Arrays.copyOf(whole, length));
            refusedExport("out")
                    .hasMessageContaining(name + " has " + length + " bytes instead of " + whole.length)
                    .hasMessageContaining(EDITED);
        }
        Files.delete(second);
        refusedExport("out").hasMessageContaining(name + " is missing");

        Files.write(second, whole);
        assertExportGivesTheSource();
    }

    @Test
    void aDirectoryIsCheckedHoweverItIsNamed() throws IOException {
        run("import", "--table t --target-dir all/day1 -m 2");
        Files.delete(directory.resolve("all/day1/part-m-00000"));

        for (String input : List.of("all", "all/day*", "all/day1/part-*", "all/*/*")) {
            refusedExport(input).hasMessageContaining("part-m-00000 is missing");
        }
        run("export", "--table back --export-dir all/day1/part-m-00001");
        assertThat(ids()).containsExactly("3", "4");

        cutShort(directory.resolve("all/day1/part-m-00001"));
        refusedExport("all/*/part-m-00001").hasMessageContaining("part-m-00001 has");
    }

    @Test
    void aDirectoryThatWasWrittenAsAWholeMayNotLoseAllItsFiles() throws IOException {
        run("import", "--table t --target-dir out -m 1");
        Files.delete(part(0));

        refusedExport("out").hasMessageContaining("part-m-00000 is missing");
    }

    @Test
    void anEmptyFileMayBeDeleted() throws IOException {
        database.execute("TRUNCATE t");
        run("import", "--table t --target-dir out -m 1");
        Files.delete(part(0));

        assertExportGivesTheSource();
    }

    @Test
    void anEditorsBackupIsNotLoadedBesideItsFile() throws IOException {
        run("import", "--table t --target-dir out -m 1");
        Files.copy(part(0), directory.resolve("out/part-m-00000~"));

        refusedExport("out").hasMessageContaining("part-m-00000~ seems to be a copy of part-m-00000");
    }

    @Test
    void aFileMayBeRenamedWithinItsDirectory() throws IOException {
        run("import", "--table t --target-dir out -m 2 --fields-terminated-by ;");
        Path renamed = Files.move(part(0), directory.resolve("out/orders.csv"));
        Files.move(part(1), directory.resolve("out/part-m-00001.csv"));

        assertExportGivesTheSource();

        cutShort(renamed);
        refusedExport("out").hasMessageContaining("part-m-00000 is missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"part-m-00001.bak", "part-m-00001_copy_1", "part-m-00007"})
    void anotherPartOfTheSameLengthDoesNotPassForAMissingOne(String name) throws IOException {
        run("import", "--table t --target-dir out -m 2");
        Files.copy(part(1), directory.resolve("out").resolve(name));
        Files.delete(part(0));

        refusedExport("out").hasMessageContaining("part-m-00000 is missing");
    }

    @Test
    void aFileThatHiveHasNumberedIsNotTakenForACopy() throws IOException {
        run("import", "--table t --target-dir out -m 1");
        Files.writeString(directory.resolve("out/part-m-00000_copy_1"), "5,0\n");

        run("export", "--table back --export-dir out");

        assertThat(ids()).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aLargeObjectThatIsCutShortStopsTheExport() throws IOException {
        try (TestDatabase h2 = TestDatabase.h2()) {
            h2.execute("CREATE TABLE t AS SELECT CAST(REPEAT('x', 500) AS CLOB) c", "CREATE TABLE back (c CLOB)");
            shell.sqoop("import", Shell.login(h2), "--table t --target-dir out -m 1 --inline-lob-limit 10");
            try (Stream<Path> lobs = Files.list(directory.resolve("out/_lob"))) {
                Path lob = lobs.findFirst().orElseThrow();
                Files.write(lob, Arrays.copyOf(Files.readAllBytes(lob), 300));
            }

            assertThatThrownBy(() -> shell.sqoop("export", Shell.login(h2), "--table back --export-dir out"))
                    .hasMessageContaining("_lob");
            assertThat(h2.query("SELECT * FROM back")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void damageToAnEarlierBatchIsNotHiddenByLaterImports(boolean firstRelease) throws IOException {
        appendBatches(2);
        if (firstRelease) {
            keepOnlyWhatTheFirstReleaseRecorded();
        }
        cutShort(part(0));
        Files.delete(part(1));
        refusedExport("out").hasMessageContainingAll("part-m-00000 has", "part-m-00001 is missing");

        addRows();
        shell.sqoop("job --exec pull");
        shell.sqoop("job --exec pull");

        refusedExport("out").hasMessageContainingAll("part-m-00000 has", "part-m-00001 is missing");
    }

    @Test
    void aCopyOfTheDirectoryIsCheckedWithoutItsMetastore(@TempDir Path elsewhere) throws IOException {
        appendBatches(2);
        cutShort(part(0));

        try (Shell other = new Shell(elsewhere)) {
            assertThatThrownBy(() -> other.sqoop(
                            "export", Shell.login(database), "--table back --export-dir", directory.resolve("out")))
                    .hasMessageContaining("part-m-00000 has");
        }
    }

    @Test
    void theOldestBatchesMayBeMovedOn() throws IOException {
        appendBatches(2);
        deleteParts(0, 1);
        run("export", "--table back --export-dir out");
        assertThat(ids()).containsExactly("5", "6", "7", "8");
        assertThat(shell.log()).contains("The oldest batches in");

        deleteParts(2, 3);
        run("export", "--table back --export-dir out");
        addRows();
        shell.sqoop("job --exec pull");
        run("export", "--table back --export-dir out");

        assertThat(ids()).containsExactly("5", "6", "7", "8", "9", "10", "11", "12");
    }

    @Test
    void aLaterBatchThatIsGoneStopsExportsUntilAnImportAcceptsIt() throws IOException {
        appendBatches(3);
        deleteParts(2, 3);
        refusedExport("out").hasMessageContaining("part-m-00002 is missing");

        shell.sqoop("job", EDITED, "--exec pull");
        run("export", "--table back --export-dir out");

        assertThat(ids()).containsExactly("1", "2", "3", "4", "9", "10", "11", "12");
    }

    @Test
    void anEditedFileIsReadInTheRecordedLayoutOnceTheEditIsConfirmed() throws IOException {
        run("import", "--table t --target-dir out -m 2 --fields-terminated-by ; --null-non-string NA");
        Files.writeString(part(0), "id;amount\r\n1;NA\r\n\r\n");
        refusedExport("out").hasMessageContaining(EDITED);

        shell.sqoop("export", EDITED, Shell.login(database), "--table back --export-dir out");

        assertThat(rows("back")).containsExactly("1|NULL", "3|123456", "4|123456");
    }

    @Test
    void aMergeDoesNotBuildOnDamagedFiles() throws IOException {
        database.execute("ALTER TABLE t ADD day date DEFAULT '2020-01-01'");
        String merge = "--table t --target-dir out --incremental lastmodified --check-column day --merge-key id -m 2";
        run("import", merge);
        database.execute("UPDATE t SET amount = 7, day = '2021-01-01' WHERE id = 4");
        Files.delete(part(0));

        assertThatThrownBy(() -> run("import", merge + " --last-value 2020-06-01"))
                .hasMessageContaining("part-m-00000 is missing");
        shell.sqoop("import", EDITED, Shell.login(database), merge + " --last-value 2020-06-01");

        database.execute("ALTER TABLE back ADD day date");
        run("export", "--table back --export-dir out");
        assertThat(rows("back")).containsExactly("3|123456|2020-01-01", "4|7|2021-01-01");
        database.execute("TRUNCATE back");
        cutShort(directory.resolve("out/part-r-00000"));
        refusedExport("out").hasMessageContaining("part-r-00000 has");
    }

    @Test
    void theMergeToolFollowsTheRecordsOfItsInputs() throws IOException {
        String flags = "--table t --columns amount,id --fields-terminated-by ; --null-non-string NA -m 2";
        run("import", flags + " --target-dir old");
        database.execute("UPDATE t SET amount = NULL WHERE id = 2");
        run("import", flags + " --target-dir new --where id=2");
        run("codegen", "--table t --class-name T");
        String merge = "merge --onto old --new-data new --merge-key id --jar-file T.jar --class-name T --target-dir ";

        shell.sqoop(merge + "out");
        run("export", "--table back --export-dir out --columns amount,id");
        assertThat(rows("back")).isEqualTo(rows("t"));

        cutShort(directory.resolve("old/part-m-00001"));
        assertThatThrownBy(() -> shell.sqoop(merge + "again")).hasMessageContaining("part-m-00001 has");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '!',
            quoteCharacter = '`',
            value = {
                "category text ! ('Category'), ('Books') ! --fields-terminated-by \\t",
                "a text, b text ! ('b', 'a'), ('1', '2'), ('b', 'a') ! --fields-terminated-by \\t",
                "a text, b text ! ('title', ''), ('a', 'b') ! --fields-terminated-by |",
                "a text, b text ! ('a', 'b'), ('1', '2') ! --enclosed-by \"",
                "a text, b text ! ('Obj', 'x') ! --fields-terminated-by \\001",
                "a text, n int ! (NULL, NULL), ('null', 1), ('', 2) ! --null-string \\\\N --null-non-string -1",
                "a text, b text ! ('x,y', 'z\\'), ('\"q\"', 'it''s') ! --mysql-delimiters",
                "a text, b text ! (E'one\\ntwo', 'x') ! --lines-terminated-by ~ --fields-terminated-by \\001",
                "a text, n int ! ('it''s', NULL) ! --sqoop2-records"
            })
    void everyRowComesBackWithOrWithoutTheImportsFlags(String columns, String values, String flags) {
        replaceTables(columns, columns, values);
        run("import", "--table t --target-dir out -m 1 " + flags);

        assertExportGivesTheSource();
        database.execute("TRUNCATE back");
        run("export", "--table back --export-dir out " + flags);
        assertThat(rows("back")).isEqualTo(rows("t"));
    }

    @Test
    void flagsThatContradictTheRecordAreReportedAndCanBeInsistedOn() {
        replaceTables("a text", "a text", "(NULL), ('NA')");
        run("import", "--table t --target-dir out -m 1");

        run("export", "--table back --export-dir out --input-null-string NA");
        assertThat(rows("back")).containsExactly("NA", "NULL");
        assertThat(shell.log()).containsOnlyOnce("as its import wrote it: NULL is 'null' in text columns");

        database.execute("TRUNCATE back");
        shell.sqoop("export", BY_FLAGS, Shell.login(database), "--table back --export-dir out --input-null-string NA");
        assertThat(database.query("SELECT a FROM back ORDER BY a")).containsExactly("null", "NULL");
    }

    @Test
    void theSourceColumnsTypeDecidesHowNullIsSpelled() {
        replaceTables("n int, a text", "n text, a int", "(NULL, NULL)");
        run("import", "--table t --target-dir out -m 1 --null-string S --null-non-string N");

        run("export", "--table back --export-dir out --input-null-string S --input-null-non-string N");

        assertThat(rows("back")).containsExactly("NULL|NULL");
    }

    @Test
    void instantsAreReadInTheZoneThatPrintedThem() {
        replaceTables("at timestamptz", "at timestamptz", "('2024-02-29 12:00Z')");
        TimeZone usual = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
            run("import", "--table t --target-dir out -m 1");
            TimeZone.setDefault(TimeZone.getTimeZone("America/Lima"));
            assertExportGivesTheSource();
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--as-textfile", "--as-sequencefile", "--sqoop2-records"})
    void whereNamesAndPositionsDisagreeTheUserChooses(String format) {
        run("import", "--table t --target-dir out -m 1 --where id=1 --columns amount,id " + format);
        refusedExport("out").hasMessageContainingAll("have the columns amount, id", "--columns");
        run("export", "--table back --export-dir out --columns amount,id");
        run("export", "--table back --export-dir out --columns id,amount");
        assertThat(database.query("SELECT * FROM back ORDER BY id")).containsExactly("1|123456", "123456|1");

        database.execute("TRUNCATE back", "ALTER TABLE back RENAME amount TO total");
        refusedExport("out").hasMessageContainingAll("have the columns amount, id", "--columns");

        database.execute("ALTER TABLE back RENAME id TO sum");
        run("export", "--table back --export-dir out");
        assertThat(rows("back")).containsExactly("123456|1");
    }

    @Test
    void aDirectorysNameStillFillsAColumnThatItsFilesLack() {
        replaceTables("a text, n int", "a text, day int, n int", "(NULL, NULL), ('x', 1)");
        run("import", "--table t --target-dir out/day=2 -m 1 --null-string S --null-non-string N");

        run("export", "--table back --export-dir out");

        assertThat(rows("back")).containsExactly("NULL|2|NULL", "x|2|1");
    }

    @Test
    void aFileFromElsewhereIsReadByTheFlagsOnlyWhereThoseAgreeWithTheRecord() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("out")).resolve("part-m-00000"), "amount;id\n9;0\n");
        run("import", APPEND + " --fields-terminated-by ; --null-non-string NA");

        assertThatThrownBy(() -> run("export", "--table back --export-dir out --fields-terminated-by ;"))
                .hasMessageContainingAll("part-m-00000 is not among the files", EDITED, BY_FLAGS);
        run("export", "--table back --export-dir out --fields-terminated-by ; --null-non-string NA");

        assertThat(rows("back")).containsExactly("0|9", "1|123456", "2|123456", "3|123456", "4|123456");
    }

    @Test
    void aRecordThatCannotBeReadStopsTheExportAndCanBePassedOver() throws IOException {
        run("import", "--table t --target-dir out");
        Files.writeString(recordFile(), "{");
        refusedExport("out").hasMessageContainingAll("is damaged", EDITED, BY_FLAGS);

        shell.sqoop("export", EDITED, BY_FLAGS, Shell.login(database), "--table back --export-dir out");

        assertThat(rows("back")).isEqualTo(rows("t"));
    }

    @Test
    void onHdfsTheRecordIsReadFromItsExtendedAttributes() throws IOException {
        FileSystem hdfs = TestHadoop.hdfs();
        String out = TestHadoop.newDirectory() + "/out";
        String flags = "--table t --append -m 2 --fields-terminated-by ; --target-dir " + out;
        run("import", flags);
        addRows();
        run("import", flags + " --where id>4");
        run("export", "--table back --export-dir " + out);
        assertThat(rows("back")).isEqualTo(rows("t"));
        database.execute("TRUNCATE back");

        hdfs.delete(new org.apache.hadoop.fs.Path(out, "part-m-00000"), false);
        try (OutputStream shorter = hdfs.create(new org.apache.hadoop.fs.Path(out, "part-m-00003"))) {
            shorter.write("7;123".getBytes(UTF_8));
        }

        refusedExport(out).hasMessageContainingAll("part-m-00000 is missing", "part-m-00003 has 5 bytes");
    }

    private void run(String tool, String flags) {
        shell.sqoop(tool, Shell.login(database), flags);
    }

    private AbstractThrowableAssert<?, ? extends Throwable> refusedExport(String input) {
        List<String> before = rows("back");
        AbstractThrowableAssert<?, ? extends Throwable> refusal =
                assertThatThrownBy(() -> run("export", "--table back --export-dir " + input));
        assertThat(rows("back")).isEqualTo(before);
        return refusal;
    }

    private void assertExportGivesTheSource() {
        run("export", "--table back --export-dir out");
        assertThat(rows("back")).isEqualTo(rows("t"));
    }

    private void addRows() {
        database.execute("INSERT INTO t (amount) SELECT 123456 FROM generate_series(1, 4)");
    }

    /** Each batch has four rows in two files. */
    private void appendBatches(int count) {
        shell.sqoop("job --create pull -- import", Shell.login(database), APPEND, "-m 2");
        shell.sqoop("job --exec pull");
        for (int batch = 1; batch < count; batch++) {
            addRows();
            shell.sqoop("job --exec pull");
        }
    }

    private void replaceTables(String source, String target, String values) {
        database.execute(
                "DROP TABLE t, back",
                "CREATE TABLE t (" + source + ")",
                "CREATE TABLE back (" + target + ")",
                "INSERT INTO t VALUES " + values);
    }

    private void keepOnlyWhatTheFirstReleaseRecorded() throws IOException {
        ObjectNode record =
                (ObjectNode) new ObjectMapper().readTree(recordFile().toFile());
        record.remove("earlier");
        Files.writeString(recordFile(), record.toString());
    }

    private Path recordFile() throws IOException {
        try (Stream<Path> tree = Files.walk(directory.resolve("out"))) {
            return tree.filter(file -> file.endsWith(".record.json")).findAny().orElseThrow();
        }
    }

    /** The last value loses digits, and is still a number. */
    private static void cutShort(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(channel.size() - 4);
        }
    }

    private void deleteParts(int... numbers) throws IOException {
        for (int number : numbers) {
            Files.delete(part(number));
        }
    }

    private Path part(int number) {
        return directory.resolve("out/part-m-0000" + number);
    }

    private List<Path> parts() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("out"))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }

    private List<String> ids() {
        return database.query("SELECT id FROM back ORDER BY id");
    }

    private List<String> rows(String table) {
        return database.query("SELECT * FROM " + table).stream().sorted().toList();
    }
}

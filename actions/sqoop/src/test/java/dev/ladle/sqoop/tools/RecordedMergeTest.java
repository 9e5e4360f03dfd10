package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Merges onto directories whose files and hidden record do not cover each other. */
@Tag("servers")
class RecordedMergeTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute(
                    "CREATE TABLE t (id int PRIMARY KEY, amount int)", "INSERT INTO t SELECT generate_series(1, 4), 0");
    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
        database.close();
    }

    @Test
    void aMergeDoesNotStartOverWhenItsOnlyFileIsGone() throws IOException {
        database.execute("ALTER TABLE t ADD day date DEFAULT '2020-01-01'");
        String merge = "--table t --target-dir out --incremental lastmodified --check-column day --merge-key id -m 1";
        run("import", merge);
        database.execute("UPDATE t SET amount = 7, day = '2021-01-01' WHERE id = 4");
        run("import", merge + " --last-value 2020-06-01");
        database.execute("UPDATE t SET amount = 8, day = '2022-01-01' WHERE id = 3");
        Files.delete(directory.resolve("out/part-r-00000"));

        assertThatThrownBy(() -> run("import", merge + " --last-value 2021-06-01"))
                .hasMessageContaining("part-r-00000 is missing");

        Files.move(directory.resolve("out"), directory.resolve("gone"));
        run("import", merge);
        assertThat(DataFiles.lines(directory.resolve("out"))).hasSize(4);
    }

    @Test
    void sqoopsJarIsNotHeldToNullMarkersThatItCannotState() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("old")).resolve("part-r-00000"), "1,\\N\n2,5\n");
        database.execute("UPDATE t SET amount = NULL WHERE id = 2");
        String flags = "--table t --where id=2 -m 1 --null-string \\\\N --null-non-string \\\\N";
        run("import", flags + " --target-dir new");
        run("import", flags + " --target-dir other --fields-terminated-by ;");
        writeJarLikeSqoops("sqoop.jar");
        run("codegen", "--table t --class-name T");
        String merge = "merge --onto old --merge-key id --class-name T --target-dir out";

        assertThatThrownBy(() -> shell.sqoop(merge, "--new-data other --jar-file sqoop.jar"))
                .hasMessageContaining("fields end with ';'");
        assertThatThrownBy(() -> shell.sqoop(merge, "--new-data new --jar-file T.jar"))
                .hasMessageContaining("NULL is '\\N'");
        shell.sqoop(merge, "--new-data new --jar-file sqoop.jar");

        assertThat(directory.resolve("out/part-r-00000")).hasContent("1,\\N\n2,\\N\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--fields-terminated-by ; --null-non-string - -z", "--as-sequencefile", "--as-parquetfile"})
    void recordedImportsNeedNoJar(String format) {
        run("import", "--table t -m 1 --target-dir old " + format);
        database.execute("UPDATE t SET amount = NULL WHERE id = 2", "CREATE TABLE copy (LIKE t)");
        run("import", "--table t -m 1 --target-dir new --where id=2 --bindir classes " + format);

        shell.sqoop("merge --onto old --new-data new --merge-key id --target-dir out");
        // Sqoop's import would have left this jar.
        shell.sqoop("merge --onto out --new-data new --merge-key id --target-dir again"
                + " --class-name t --jar-file classes/t.jar");
        run("export", "--table copy --export-dir again");

        assertThat(shell.log()).contains("t.jar, which does not exist");
        assertThat(database.query("SELECT id || ' ' || coalesce(amount, -1) FROM copy ORDER BY id"))
                .containsExactly("1 0", "2 -1", "3 0", "4 0");
    }

    @Test
    void otherFilesNeedARecordClassWhichMayBeOnTheClassPath() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("old")).resolve("part-r-00000"), "1,9\n2,5\n");
        run("import", "--table t --where id=2 -m 1 --target-dir new");
        writeJarLikeSqoops("sqoop.jar");
        String flags = "--onto old --new-data new --merge-key id --target-dir out --class-name T";

        assertThatThrownBy(() -> shell.sqoop("merge", flags))
                .hasMessageContainingAll("No import has recorded", "old/part-r-00000", "--jar-file");
        shell.sqoop("merge -libjars sqoop.jar", flags);

        assertThat(directory.resolve("out/part-r-00000")).hasContent("1,9\n2,0\n");
    }

    private void run(String tool, String flags) {
        shell.sqoop(tool, Shell.login(database), flags);
    }

    /** The class has the fields of the table t, and the default delimiters. */
    private void writeJarLikeSqoops(String name) throws IOException {
        ClassWriter record = new ClassWriter(0);
        record.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, "T", null, "org/apache/sqoop/lib/SqoopRecord", null);
        for (String field : List.of("id", "amount")) {
            record.visitField(Opcodes.ACC_PRIVATE, field, "Ljava/lang/Integer;", null, null);
        }
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(directory.resolve(name)))) {
            jar.putNextEntry(new JarEntry("T.class"));
            jar.write(record.toByteArray());
        }
    }
}

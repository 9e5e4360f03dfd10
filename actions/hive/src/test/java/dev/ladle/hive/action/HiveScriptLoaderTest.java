package dev.ladle.hive.action;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HiveScriptLoaderTest {
    @TempDir
    Path directory;

    @Test
    void semicolonsAndCommentsCountOnlyOutsideStrings() {
        assertThat(parse("""
                        -- it's a comment; really
                        # and so is this
                        SELECT ';', "a--b", `c;``d`, 'e\\';/*' -- why; not
                        FROM t;;
                        /* two;
                           lines */ SELECT /*+ MAPJOIN(t) */ 1/*;*/; SELECT '\\\\'
                        """))
                .containsExactly(
                        "3 SELECT ';', \"a--b\", `c;``d`, 'e\\';/*' \nFROM t",
                        "6 SELECT /*+ MAPJOIN(t) */ 1",
                        "6 SELECT '\\\\'");
    }

    @Test
    void aGlobInACommandOpensNoComment() {
        assertThat(parse("dfs -rm /a/*;\nSET x=a\\;b/*;\nSELECT 1 /* c */"))
                .containsExactly("1 dfs -rm /a/*", "2 SET x=a;b/*", "3 SELECT 1");
    }

    @Property(tries = 300, seed = "8")
    void anyTextSurvivesInAString(
            @ForAll @Size(max = 4)
                    List<@Chars({';', '\'', '"', '`', '\\', '-', '/', '*', '#', '!', '\n', 'é', ' '}) String> values) {
        List<String> statements = values.stream()
                .map(value -> "SELECT '" + value.replace("\\", "\\\\").replace("'", "\\'") + "'")
                .toList();

        assertThat(HiveScriptLoader.parse("s", statements.stream().collect(joining("; -- it's;\n/* \" */"))))
                .extracting(HiveScriptStatement::text)
                .isEqualTo(statements);
    }

    @Test
    void aScriptFromWindowsReadsLikeAnyOther() throws IOException {
        assertThat(parse("\uFEFFSELECT 'a\r\nb';\r\n-- c\r\nSELECT 2\r\n"))
                .containsExactly("1 SELECT 'a\nb'", "4 SELECT 2");
        assertThat(read("-- é\nSELECT 1".getBytes(ISO_8859_1))).containsExactly("2 SELECT 1");
        assertThatThrownBy(() -> read("\nSELECT 'é'".getBytes(ISO_8859_1)))
                .hasMessage("s:2: the file is not UTF-8; save it as UTF-8");
        assertThatThrownBy(() -> read("SELECT 1".getBytes(UTF_16LE))).hasMessageContaining("not UTF-8");
    }

    @Test
    void noBreakSpacesBetweenStatementsAreBlanks() throws IOException {
        assertThat(read("\u00a0-- a\n\u00a0SET a=1;\n\u00a0".getBytes(UTF_8))).containsExactly("2 SET a=1");
    }

    @Test
    void flawsAreNamedWithTheirLine() {
        assertThatThrownBy(() -> parse("SELECT 1;\nSELECT\n 'a;\nb"))
                .hasMessage("s:3: the quote ' that opens here is never closed");
        assertThatThrownBy(() -> parse("\n/* a")).hasMessage("s:2: this comment is never closed with */");
        assertThatThrownBy(() -> parse("SELECT 1;\n!sh rm x\nSELECT 2"))
                .hasMessageStartingWith("s:2: !sh is a command");
        assertThatThrownBy(() -> read(new byte[11 << 20])).hasMessageContaining("10 M");
    }

    @Test
    void aScriptTakesInOthersAndEndsAtQuit() throws IOException {
        Files.writeString(directory.resolve("a.hql"), "\nSELECT 2;");
        Files.writeString(directory.resolve("loop.hql"), "source loop.hql");
        HiveScriptLoader scripts = new HiveScriptLoader(directory);
        scripts.addText("s", "SELECT 1; SOURCE a.hql;\n!run a.hql\nquit; SELECT 3");

        assertThat(scripts.statements()).map(Object::toString).containsExactly("s:1", "a.hql:2", "a.hql:2");
        assertThatThrownBy(() -> new HiveScriptLoader(directory).addText("s", "source loop.hql"))
                .hasMessage("loop.hql:1: loop.hql includes itself");
        assertThatThrownBy(() -> new HiveScriptLoader(directory).addText("s", "source b.hql"))
                .hasMessage("s:1: the action has no file b.hql. Name it in a <file>");
    }

    private List<String> read(byte[] content) throws IOException {
        return parse(HiveScriptLoader.read("s", Files.write(directory.resolve("s"), content)));
    }

    private static List<String> parse(String text) {
        return HiveScriptLoader.parse("s", text).stream()
                .map(statement -> statement.line() + " " + statement.text())
                .toList();
    }
}

package dev.ladle.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.console.LogExcerpt.Line;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogExcerptTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"64, 1000", "1000, 7", "100000, 300", "100000, 100000"})
    void pagingBackShowsEveryLineOnce(int mostBytes, int mostLines) throws IOException {
        List<String> written = IntStream.range(0, 300)
                .mapToObj(index -> index % 9 == 0 ? "" : "línea " + index)
                .toList();
        Path file = Files.write(directory.resolve("log"), written);

        List<String> shown = new ArrayList<>();
        long before = Long.MAX_VALUE;
        while (before > 0) {
            LogExcerpt excerpt = LogExcerpt.read(file, before, mostBytes, mostLines);
            assertThat(excerpt.lines()).hasSizeBetween(1, mostLines);
            shown.addAll(0, excerpt.lines().stream().map(Line::text).toList());
            before = excerpt.start();
        }

        assertThat(shown).isEqualTo(written);
    }

    @Test
    void aLineLongerThanAPageIsCutBetweenCharacters() throws IOException {
        Path file = Files.writeString(directory.resolve("log"), "€".repeat(10) + "\n");

        LogExcerpt last = LogExcerpt.read(file, Long.MAX_VALUE, 18, 9);

        assertThat(last.lines()).map(Line::text).containsExactly("€".repeat(5));
        assertThat(LogExcerpt.read(file, last.start(), 18, 9).lines())
                .map(Line::text)
                .containsExactly("€".repeat(5));
    }

    @Test
    void readsOnlyTheEndOfALogThatNoArrayCouldHold() throws IOException {
        Path file = directory.resolve("log");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.seek(5L << 30);
            sparse.write("\n2024-01-01T03:04:05Z ERROR \u001b[31mno\u001b[0m\n  at all\n".getBytes(UTF_8));
        }

        assertThat(LogExcerpt.read(file, Long.MAX_VALUE, 1024, 9).lines())
                .containsExactly(new Line("03:04:05", "error", "no"), new Line("", "error", "  at all"));
    }
}

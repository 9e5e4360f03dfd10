package dev.ladle.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Commits of varying sizes, each of which leaves a row that lasts and replaces one that does not. */
final class NumberedCommits {
    private NumberedCommits() {}

    /** Makes H2 reuse space at once, as it otherwise does in a process that has been busy for 45 seconds. */
    static void age(SqlSession session) {
        session.execute("SET RETENTION_TIME 0");
    }

    static void write(SqlSession session, int number) {
        session.execute("INSERT INTO job_entry VALUES ('lasting', ?, ?)", "%06d".formatted(number), content(number));
        session.execute(
                "MERGE INTO access_token VALUES (?, 'READER', ?, NOW())",
                "t" + number % 3,
                "y".repeat(new Random(number * 7919L).nextInt(12_000)));
    }

    /** Makes the commits with the numbers from the first to the last. */
    static void commit(Metastore store, int first, int last) {
        IntStream.rangeClosed(first, last).forEach(number -> store.update(session -> write(session, number)));
    }

    /** The number of the last commit, after a check that the earlier ones are all there and whole. */
    static int last(Metastore store) {
        List<String> rows =
                store.values(String.class, "SELECT content FROM job_entry WHERE shelf = 'lasting' ORDER BY name");
        assertThat(rows)
                .isEqualTo(IntStream.rangeClosed(1, rows.size())
                        .mapToObj(NumberedCommits::content)
                        .toList());
        return rows.size();
    }

    /** A copy of a home whose store is open holds what kill -9 would leave. */
    static Path copyHome(Path home, Path copy) throws IOException {
        Path directory = Files.createDirectories(copy.resolve("metastore"));
        try (Stream<Path> files = Files.list(home.resolve("metastore"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, directory.resolve(file.getFileName()));
            }
        }
        return copy;
    }

    static Path databaseIn(Path home) {
        return home.resolve("metastore/ladle.mv.db");
    }

    private static String content(int number) {
        return number + "x".repeat(number * 37 % 900);
    }
}

package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.Sqoop;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHive;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A PostgreSQL database, a Hive database and a Ladle home that a class's tests share, each with tables of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithHive {
    final TestDatabase source = TestDatabase.postgresql();
    final TestHive hive = new TestHive();
    final StringBuffer log = new StringBuffer();
    Path directory;
    Ladle ladle;

    @BeforeAll
    void open(@TempDir Path temporary) {
        directory = temporary;
        ladle = Ladle.open(directory.resolve("home"), Map.of(), Clock.systemUTC(), List.of());
    }

    @BeforeEach
    void forgetTheLog() {
        log.setLength(0);
    }

    @AfterAll
    void close() throws SQLException {
        try (source;
                hive) {
            ladle.close();
        }
    }

    List<String> login() {
        return List.of(
                "--connect",
                source.url(),
                "--username",
                source.user(),
                "--password",
                source.password(),
                "--hs2-url",
                hive.url());
    }

    /** The flags are split on blanks, and the further words are not. */
    List<String> words(String tool, String flags, String... more) {
        List<String> words = new ArrayList<>(Arrays.asList(tool.split(" ")));
        words.addAll(login());
        words.addAll(Arrays.asList(flags.split(" ")));
        words.addAll(List.of(more));
        return words;
    }

    void sqoop(String tool, String flags, String... more) {
        sqoop(words(tool, flags, more));
    }

    void sqoop(List<String> words) {
        with(workplace -> {
            new Sqoop(workplace, log::append).run(words);
            return true;
        });
    }

    AbstractThrowableAssert<?, ? extends Throwable> refused(String tool, String flags, String... more) {
        return assertThatThrownBy(() -> sqoop(tool, flags, more));
    }

    <T> T with(Function<Workplace, T> work) {
        Monitor monitor = new Monitor() {
            @Override
            public void info(String message) {
                log.append(message).append('\n');
            }

            @Override
            public void warn(String message) {
                info("warning: " + message);
            }

            @Override
            public void rows(long added) {}
        };
        return Engine.of(ladle).command(monitor, work);
    }

    /** The source's rows in the order of {@link TestHive#query}. */
    List<String> inSource(String sql) {
        return source.query(sql).stream().sorted().toList();
    }

    Path location(String table) {
        return hive.query("DESCRIBE FORMATTED " + table).stream()
                .filter(line -> line.startsWith("Location:"))
                .map(line -> Path.of(line.replaceFirst(".*\\|file:([^|]*?) *\\|.*", "$1")))
                .findFirst()
                .orElseThrow();
    }
}

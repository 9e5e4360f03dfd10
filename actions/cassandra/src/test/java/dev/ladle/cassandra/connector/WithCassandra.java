package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.Sqoop;
import dev.ladle.sqoop.options.UserConsole;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestKeyspace;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Runs sqoop commands in this process. The tests of a class share a keyspace, two databases and a home. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithCassandra {
    final TestKeyspace keyspace = TestKeyspace.create();
    final TestDatabase mariadb = TestDatabase.mariadb();
    final TestDatabase postgresql = TestDatabase.postgresql();
    Path directory;
    Ladle ladle;

    private final StringBuffer printed = new StringBuffer();

    @BeforeAll
    void open(@TempDir Path scratch) {
        directory = scratch;
        ladle = Ladle.open(home(), Map.of("HOME", directory.toString()), Clock.systemUTC(), List.of());
    }

    @AfterAll
    void close() {
        try (keyspace;
                mariadb;
                postgresql) {
            ladle.close();
        }
    }

    Path home() {
        return directory.resolve("home");
    }

    /** The flags that reach a database, and a Cassandra table. Of a flag that is given twice the first counts. */
    List<String> between(TestDatabase database, String cassandraTable) {
        return List.of(
                "--connect", database.url(),
                "--username", database.user(),
                "--password", database.password(),
                "--cassandra-port", Integer.toString(TestKeyspace.port()),
                "--cassandra-keyspace", keyspace.name(),
                "--cassandra-table", cassandraTable);
    }

    /** Returns all that the command printed and logged. A text is split on blanks; a list stands for its elements. */
    String sqoop(Object... arguments) {
        List<String> words = Arrays.stream(arguments)
                .flatMap(argument -> argument instanceof List<?> list
                        ? list.stream().map(Object::toString)
                        : Arrays.stream(argument.toString().split(" ")))
                .toList();
        printed.setLength(0);
        Transcript transcript = new Transcript();
        return Engine.of(ladle).command(transcript, workplace -> {
            new Sqoop(workplace, transcript).run(words);
            return printed.toString();
        });
    }

    AbstractThrowableAssert<?, ?> refused(Object... arguments) {
        return assertThatThrownBy(() -> sqoop(arguments)).isInstanceOf(LadleException.class);
    }

    private final class Transcript implements Monitor, UserConsole {
        @Override
        public void println(String line) {
            printed.append(line + "\n");
        }

        @Override
        public Optional<String> askPassword(String prompt) {
            return Optional.empty();
        }

        @Override
        public void info(String message) {
            println(message);
        }

        @Override
        public void warn(String message) {
            println("warning: " + message);
        }

        @Override
        public void rows(long added) {}
    }
}

package dev.ladle.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.engine.error.LadleException;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the cases in {@code conformance/}, whose README gives their form, against the real servers. */
@Tag("servers")
@Tag("each-mysql-driver")
class ConformanceTest {
    private static final Path ROOT = Path.of("src/test/resources/conformance");

    @TempDir
    Path directory;

    static List<Arguments> cases() throws IOException {
        List<Arguments> cases = new ArrayList<>();
        try (Stream<Path> files = Files.walk(ROOT)) {
            for (Path file :
                    files.filter(found -> found.endsWith("case.json")).sorted().toList()) {
                String name = ROOT.relativize(file.getParent()).toString();
                List<Kind> kinds = read(name).get("db").asText().equals("mysql")
                        ? List.of(Kind.MARIADB, Kind.MYSQL)
                        : List.of(Kind.POSTGRESQL);
                kinds.stream()
                        .filter(kind -> kind == Kind.MYSQL || !OnDatabases.Source.CONNECTOR_J)
                        .forEach(kind -> cases.add(Arguments.of(name, kind)));
            }
        }
        return cases;
    }

    private static JsonNode read(String name) throws IOException {
        return new ObjectMapper()
                .readTree(ROOT.resolve(name).resolve("case.json").toFile());
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("cases")
    void conforms(String name, Kind kind) throws IOException, SQLException {
        JsonNode spec = read(name);
        try (TestDatabase database = TestDatabase.create(kind);
                Shell shell = new Shell(directory)) {
            CaseRun run = new CaseRun(database, shell, directory);
            run.execute(spec.get("setup"));
            for (Map.Entry<String, JsonNode> input : spec.path("files").properties()) {
                Path file = directory.resolve(input.getKey());
                Files.createDirectories(file.getParent());
                Files.writeString(file, run.expand(input.getValue().asText()));
            }
            int number = 0;
            for (JsonNode step : spec.get("steps")) {
                run.step(step, name + ", step " + ++number);
            }
        }
    }

    private record CaseRun(TestDatabase database, Shell shell, Path directory) {
        void step(JsonNode step, String label) throws SQLException {
            if (step.has("sqoop")) {
                sqoop(step, label);
            } else if (step.has("sql")) {
                execute(step.get("sql"));
            } else if (step.has("expect_query")) {
                assertThat(rows(step.get("expect_query").asText()))
                        .as(label)
                        .isEqualTo(step.get("rows")
                                .valueStream()
                                .map(CaseRun::texts)
                                .toList());
            } else {
                Path output = directory.resolve(step.get("expect_dir").asText());
                assertThat(DataFiles.lines(output))
                        .as(label)
                        .containsExactlyInAnyOrderElementsOf(texts(step.get("lines")));
                if (step.has("files")) {
                    assertThat(DataFiles.names(output)).as(label).isEqualTo(texts(step.get("files")));
                }
            }
        }

        void execute(JsonNode statements) {
            // By default MySQL stores no zero date, which one case needs.
            Stream<String> mode = Stream.of("SET sql_mode = REPLACE(@@sql_mode, 'NO_ZERO_DATE', '')")
                    .filter(sql -> database.kind() == Kind.MYSQL);
            database.execute(Stream.concat(mode, texts(statements).stream()).toArray(String[]::new));
        }

        String expand(String text) {
            return text.replace("{url}", database.url().replace("jdbc:mariadb:", "jdbc:mysql:"))
                    .replace("{user}", database.user())
                    .replace("{password}", database.password())
                    .replace("{dir}", directory.toString());
        }

        private void sqoop(JsonNode step, String label) {
            List<String> arguments =
                    texts(step.get("sqoop")).stream().map(this::expand).toList();
            if (step.get("exit").asText().equals("nonzero")) {
                assertThatThrownBy(() -> shell.sqoop(arguments), label)
                        .isInstanceOf(LadleException.class)
                        .hasMessageNotContainingAny("internal error", database.password());
                return;
            }
            String out;
            try {
                out = shell.sqoop(arguments);
            } catch (LadleException e) {
                throw new AssertionError(label + ": " + e.getMessage(), e);
            }
            texts(step.path("stdout_has"))
                    .forEach(text -> assertThat(comparable(out)).as(label).contains(comparable(expand(text))));
        }

        /** Columns of eval are as wide as the driver says, and Connector/J has changed that since the recorded version. */
        private static String comparable(String output) {
            return OnDatabases.Source.CONNECTOR_J
                    ? output.replaceAll(" +\\|", " |").replaceAll("-{4,}", "----")
                    : output;
        }

        private List<List<String>> rows(String query) throws SQLException {
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(query)) {
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
                return rows;
            }
        }

        private static List<String> texts(JsonNode array) {
            return array.valueStream().map(JsonNode::textValue).toList();
        }
    }
}

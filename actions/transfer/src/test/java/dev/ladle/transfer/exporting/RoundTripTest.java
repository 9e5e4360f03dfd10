package dev.ladle.transfer.exporting;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.Surroundings;
import dev.ladle.transfer.database.TypeSamples;
import dev.ladle.transfer.format.Formats;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.source.SourceOptions;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;

class RoundTripTest {
    @TempDir
    Path directory;

    /** One wide table for all types keeps the number of exports down. Types that stop a bulk load get their own. */
    @OnDatabases(h2 = true)
    void everyTypeComesBackFromTextInBulkByInsertAndByUpsert(TestDatabase.Kind kind) throws IOException {
        SoftAssertions softly = new SoftAssertions();
        try (TestDatabase database = TestDatabase.create(kind);
                Surroundings surroundings = new Surroundings()) {
            // MySQL's default mode forbids the zero dates among the samples.
            Map<String, String> settings = new HashMap<>(
                    kind == TestDatabase.Kind.MYSQL ? Map.of("sessionVariables", "sql_mode=''") : Map.of());
            Exports bulk = new Exports(new TestSite(directory), Fixtures.options(database, settings));
            settings.putAll(Fixtures.PLAIN_JDBC);
            Exports plain = new Exports(bulk.site(), Fixtures.options(database, settings));
            Map<Boolean, List<TypeSamples>> groups = TypeSamples.of(database).stream()
                    .collect(Collectors.partitioningBy(samples -> samples.type().equals("money")));
            for (List<TypeSamples> types : groups.values()) {
                String table = "t" + types.size();
                List<String> expected = fill(database, table, types);
                Location file = importText(bulk, table);
                Map<String, Runnable> ways = Map.of(
                        "bulk", () -> bulk.run(plan(bulk, Target.ofTable(table), file)),
                        "insert", () -> plain.run(plan(plain, Target.ofTable(table), file)),
                        "upsert", () -> bulk.run(plan(bulk, Exports.updating(table, true, "id"), file)));
                ways.forEach((way, export) -> {
                    database.execute("DELETE FROM " + table);
                    export.run();
                    softly.assertThat(bulk.rows(table)).as(way).containsExactlyInAnyOrderElementsOf(expected);
                });
                ways.get("upsert").run();
                softly.assertThat(plain.rows(table)).as("update").containsExactlyInAnyOrderElementsOf(expected);
            }
        }
        softly.assertAll();
    }

    private static ExportPlan plan(Exports exports, Target target, Location file) {
        return new ExportPlan(exports.connection(), target, file, Exports.CSV, true);
    }

    /** Row n holds the nth sample of each type, or NULL. Returns the rows as they must be read. */
    private static List<String> fill(TestDatabase database, String table, List<TypeSamples> types) {
        database.execute("CREATE TABLE " + table + " (id int"
                + IntStream.range(0, types.size())
                        .mapToObj(at -> ", c" + at + " " + types.get(at).type())
                        .collect(Collectors.joining())
                + ")");
        List<String> lines = new ArrayList<>();
        for (int id = 0;
                id
                        < types.stream()
                                .mapToInt(samples -> samples.literals().size())
                                .max()
                                .orElse(1);
                id++) {
            StringBuilder values = new StringBuilder().append(id);
            StringBuilder line = new StringBuilder().append(id);
            for (TypeSamples samples : types) {
                int sample = Math.min(id, samples.literals().size() - 1);
                values.append(", ").append(samples.literals().get(sample));
                line.append('|').append(samples.spellings().get(sample));
            }
            TypeSamples.store(database, Stream.of("INSERT INTO " + table + " VALUES (" + values + ")"));
            lines.add(line.toString());
        }
        return lines;
    }

    private Location importText(Exports exports, String table) throws IOException {
        Location file = Location.of(directory.resolve(table));
        TestSite site = exports.site();
        try (Source source = Source.open(exports.connection(), SourceOptions.ofTable(table, 1), site);
                RowReader reader =
                        source.splits(Condition.ALL, List.of()).get(0).open(site);
                RowWriter writer = new Formats(site.storage(), site.classLoader())
                        .writer(file, new Layout(source.schema(), Exports.CSV))) {
            Row row = new Row(source.schema().columns().size());
            while (reader.next(row)) {
                writer.write(row);
            }
        }
        return file;
    }
}

package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.Surroundings;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** What Ladle imports, it exports into a table of the same definition, whatever the format and the sessions' settings. */
@Tag("slow")
class RoundTripTest {
    private static final long SEED = Long.getLong("ladle.test.seed", 1);
    private static final Pattern REMEDY =
            Pattern.compile("column (\\w+): .*(?:--map-column-java \\1=(\\w+)|Keep it with --logical-types)");

    /** All that changes how PostgreSQL prints or reads a value. The money formats need locales that few machines have. */
    private static final List<String> POSTGRESQL_SETTINGS = List.of(
            "DateStyle = 'SQL, DMY'; IntervalStyle = sql_standard; extra_float_digits = -15; bytea_output = escape;"
                    + " TimeZone = 'Asia/Kathmandu'; timezone_abbreviations = 'India'; client_encoding = LATIN1",
            "array_nulls = off; xmloption = document; xmlbinary = hex; standard_conforming_strings = off;"
                    + " backslash_quote = off; transform_null_equals = on; quote_all_identifiers = on",
            "DateStyle = 'German, YMD'; IntervalStyle = iso_8601; extra_float_digits = 0; search_path = pg_catalog, public;"
                    + " default_text_search_config = 'pg_catalog.german'");

    private static final List<String> MYSQL_SETTINGS = List.of(
            "sql_mode='ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,NO_UNSIGNED_SUBTRACTION,HIGH_NOT_PRECEDENCE'",
            "sql_mode='TRADITIONAL',time_zone='-09:30',div_precision_increment=4,lc_time_names='ar_EG',sql_notes=0",
            "sql_mode='',sql_select_limit=1,sql_auto_is_null=1,unique_checks=0,max_sort_length=64,auto_increment_increment=5",
            "character_set_results=utf8mb3,character_set_client=utf8mb3,collation_connection=utf8mb3_bin");

    private static final List<String> MARIADB_SETTINGS = List.of(
            "sql_mode='ORACLE,EMPTY_STRING_IS_NULL,TIME_ROUND_FRACTIONAL',max_error_count=0",
            "sql_mode='MAXDB,MYSQL323',old_mode='ZERO_DATE_TIME_CAST',explicit_defaults_for_timestamp=0");

    @TempDir
    Path directory;

    private final SoftAssertions softly = new SoftAssertions();
    private final Map<String, String> mapped = new HashMap<>();
    private TestDatabase database;
    private WideTable table;
    private TestSite site;
    private List<String> expected;
    private int imports;

    private void create(TestDatabase.Kind kind, boolean withMoney) {
        database = TestDatabase.create(kind);
        table = new WideTable(database, SEED, withMoney);
        site = new TestSite(directory);
        expected = table.content("t");
    }

    @AfterEach
    void drop() {
        database.close();
        softly.assertAll();
    }

    @OnDatabases(h2 = true)
    void textComesBackByEveryWayOfLoading(TestDatabase.Kind kind) throws IOException {
        try (Surroundings surroundings = new Surroundings()) {
            create(kind, false);
            Location files = importAll(Fixtures.options(database), FormatOptions.defaults(ZoneId.systemDefault()));

            assertEveryWayRestores(files, Map.of(), "default settings");
        }
    }

    @OnDatabases
    void everyFormatComesBack(TestDatabase.Kind kind) throws IOException {
        try (Surroundings surroundings = new Surroundings()) {
            create(kind, true);
            // The mappings add up, so the formats that refuse least come first.
            for (String name :
                    List.of("avro logical", "parquet logical", "sequence default", "avro default", "parquet default")) {
                FormatOptions format = FormatOptions.defaults(ZoneId.systemDefault())
                        .withFormat(name.split(" ", 2)[0])
                        .withTypes(name.endsWith("logical") ? TypeMode.LOGICAL : TypeMode.DEFAULT, false)
                        .withInlineLobLimit(16);
                Location files = importAll(Fixtures.options(database), format);

                database.execute("DELETE FROM back");
                assertRestores(files, Fixtures.options(database), TargetTable.ofTable("back"), name);
            }
        }
    }

    @OnDatabases(postgresql = false)
    void anEmptyEnumValueLetsNoOtherValueOfItsRowChange(TestDatabase.Kind kind) throws IOException {
        database = TestDatabase.create(kind)
                .execute(
                        "SET sql_mode = ''",
                        "CREATE TABLE t (e enum('a'), name varchar(4) CHARACTER SET utf8mb4)",
                        "CREATE TABLE back (e enum('a'), name varchar(4) CHARACTER SET latin1)",
                        "INSERT INTO t VALUES ('', 'wren'), ('', '雪')");
        site = new TestSite(directory);
        Location files = Location.of(directory.resolve("files"));
        site.importTo(files, Fixtures.options(database), Fixtures.tableOptions("t", 1), Exports.CSV);
        Exports exports = new Exports(site, Fixtures.options(database));

        assertThatThrownBy(() -> exports.run(
                        new TestExport(exports.connection(), TargetTable.ofTable("back"), files, Exports.CSV, false)))
                .hasMessageContaining("part-m-00000:2")
                .hasMessageContaining("Incorrect string value");
        assertThat(exports.rows("back")).isEmpty();
    }

    @OnDatabases
    void noSettingChangesAValue(TestDatabase.Kind kind) throws IOException {
        create(kind, false);
        Location usual = importAll(Fixtures.options(database), Exports.CSV);
        List<String> unusual = switch (kind) {
            case POSTGRESQL -> POSTGRESQL_SETTINGS;
            case MARIADB ->
                Stream.concat(MYSQL_SETTINGS.stream(), MARIADB_SETTINGS.stream())
                        .toList();
            default -> MYSQL_SETTINGS;
        };
        for (String settings : unusual) {
            Map<String, String> properties = kind.speaksMySql() ? Map.of("sessionVariables", settings) : Map.of();
            alterDatabase("SET " + settings.replace("; ", "; SET "));
            List<Location> imported = List.of(
                    importAll(connection(properties, "true"), Exports.CSV),
                    importAll(connection(properties, "false"), Exports.CSV));
            assertEveryWayRestores(usual, properties, settings);
            alterDatabase("RESET ALL");
            for (Location files : imported) {
                database.execute("DELETE FROM back");
                assertRestores(
                        files, Fixtures.options(database), TargetTable.ofTable("back"), "import under " + settings);
            }
        }
    }

    private void alterDatabase(String change) {
        if (database.kind() == TestDatabase.Kind.POSTGRESQL) {
            database.execute(Stream.of(change.split("; "))
                    .map(part -> "ALTER DATABASE " + database.name() + " " + part)
                    .toArray(String[]::new));
        }
    }

    private ConnectionOptions connection(Map<String, String> properties, String bulk) {
        Map<String, String> all = new HashMap<>(properties);
        all.put("ladle.bulk", bulk);
        return Fixtures.options(database, all);
    }

    private void assertEveryWayRestores(Location files, Map<String, String> properties, String settings)
            throws IOException {
        ConnectionOptions bulk = connection(properties, "true");
        Map<String, TargetTable> ways = new LinkedHashMap<>();
        ways.put("bulk", TargetTable.ofTable("back"));
        ways.put("insert", TargetTable.ofTable("back"));
        ways.put("staging", Exports.staged("back", "stage", false));
        ways.put("upsert", Exports.updating("back", true, "id"));
        for (Map.Entry<String, TargetTable> way : ways.entrySet()) {
            database.execute("DELETE FROM back");
            assertRestores(
                    files,
                    way.getKey().equals("insert") ? connection(properties, "false") : bulk,
                    way.getValue(),
                    way.getKey() + " under " + settings);
        }
        assertRestores(files, bulk, Exports.updating("back", true, "id"), "upsert of old rows under " + settings);
        assertRestores(files, bulk, Exports.updating("back", false, "id"), "update under " + settings);
    }

    private void assertRestores(Location files, ConnectionOptions connection, TargetTable target, String how)
            throws IOException {
        try {
            new TestExport(
                            connection,
                            target.withColumns(table.names()),
                            files,
                            FormatOptions.defaults(ZoneId.systemDefault()),
                            true)
                    .run(site);
        } catch (TransferException e) {
            softly.fail(how + ": " + table.explained(e.getMessage()));
            return;
        }
        List<String> restored = table.content("back");
        softly.assertThat(restored.size()).as(how).isEqualTo(expected.size());
        softly.assertThat(IntStream.range(0, Math.min(restored.size(), expected.size()))
                        .filter(at -> !restored.get(at).equals(expected.get(at)))
                        .mapToObj(at -> expected.get(at) + " came back as " + restored.get(at))
                        .collect(Collectors.toMap(line -> line.split(" ", 4)[2], line -> line, (first, later) -> first))
                        .values())
                .as(how)
                .isEmpty();
    }

    /** A format may refuse a value that its types cannot hold. The column is then mapped, as the message advises. */
    private Location importAll(ConnectionOptions connection, FormatOptions format) throws IOException {
        while (true) {
            Location files = Location.of(directory.resolve("import" + imports++));
            TableReadOptions source = new TableReadOptions(
                    Optional.of("t"),
                    Optional.empty(),
                    table.names(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    1,
                    OptionalLong.empty(),
                    mapped,
                    ReadThrottle.NONE);
            try {
                site.importTo(files, connection, source, format);
                return files;
            } catch (TransferException e) {
                Matcher remedy = REMEDY.matcher(e.getMessage());
                if (format.format().equals(FormatOptions.TEXT)
                        || !remedy.find()
                        || mapped.containsKey(remedy.group(1))) {
                    throw e;
                }
                mapped.put(remedy.group(1), Objects.requireNonNullElse(remedy.group(2), "String"));
            }
        }
    }
}

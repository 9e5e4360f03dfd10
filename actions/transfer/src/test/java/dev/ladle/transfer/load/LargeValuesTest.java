package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Values that pass through temporary files come back whole. {@code SmallHeapIT} shows that they need no heap. */
@Tag("slow")
class LargeValuesTest {
    private static final String PIECE = "a,\"😀\\\n\té'";

    @TempDir
    Path directory;

    private TestDatabase database;
    private Exports exports;

    private void create(TestDatabase.Kind kind) {
        database = TestDatabase.create(kind);
        exports = new Exports(new TestSite(directory), Fixtures.options(database));
        String columns = kind.speaksMySql()
                ? " (id int PRIMARY KEY, b longblob, t longtext CHARACTER SET utf8mb4, n double)"
                : " (id int PRIMARY KEY, b bytea, t text, n double precision)";
        database.execute("CREATE TABLE t" + columns, "CREATE TABLE back" + columns);
    }

    @AfterEach
    void drop() {
        database.close();
    }

    @OnDatabases
    void theyComeBackInBulkAndByUpsert(TestDatabase.Kind kind) throws Exception {
        create(kind);
        insert(1, 24_000_000, 1);
        insert(2, 3, 1);
        insert(3, 1_500_000, 1_400_000);
        // In MySQL's protocol this row fills a packet exactly, so that an empty one follows.
        insert(4, 0xFFFFFF - 11, 0);
        List<String> expected = content("t");

        // The typed formats share their code for large values, so each database takes one of them.
        for (String format :
                List.of("text", List.of("avro", "parquet", "sequence").get(kind.ordinal()))) {
            Location files = importAs(format);
            List<TargetTable> targets = format.equals("text")
                    ? List.of(TargetTable.ofTable("back"), Exports.updating("back", true, "id"))
                    : List.of(TargetTable.ofTable("back"));
            for (TargetTable target : targets) {
                database.execute("TRUNCATE TABLE back");
                exports.run(new TestExport(exports.connection(), target, files, Exports.CSV, true));
                assertThat(content("back")).as("%s, %s", format, target).isEqualTo(expected);
            }
        }
    }

    @OnDatabases(postgresql = false)
    void aRecordBeyondTheServersLimitIsNamedWithThatLimit(TestDatabase.Kind kind) throws IOException {
        create(kind);
        int limit =
                Integer.parseInt(database.query("SELECT @@max_allowed_packet").get(0));
        String[] lines = {"1,00,short,1", "2,00," + "x".repeat(limit + 1) + ",1"};

        assertThatThrownBy(() -> exports.run(Exports.updating("back", true, "id"), lines))
                .hasMessageContaining("data:2: the record has")
                .hasMessageContaining("max_allowed_packet is " + limit);
        assertThat(content("back")).isEmpty();
    }

    private void insert(int id, int bytes, int pieces) throws SQLException {
        byte[] value = new byte[bytes];
        new Random(id).nextBytes(value);
        try (Connection connection = database.connect();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO t VALUES (?, ?, REPEAT(?, ?), 0.5)")) {
            insert.setInt(1, id);
            insert.setBytes(2, value);
            insert.setString(3, PIECE);
            insert.setInt(4, pieces);
            insert.executeUpdate();
        }
    }

    private List<String> content(String table) {
        String digest = database.kind().speaksMySql() ? "SHA2(%s, 256)" : "md5(%s)";
        return database.query("SELECT id, " + digest.formatted("b") + ", " + digest.formatted("t") + ", n FROM " + table
                + " ORDER BY id");
    }

    private Location importAs(String format) throws IOException {
        Location files = Location.of(directory.resolve(format));
        exports.site()
                .importTo(files, exports.connection(), Fixtures.tableOptions("t", 1), Exports.CSV.withFormat(format));
        return files;
    }
}

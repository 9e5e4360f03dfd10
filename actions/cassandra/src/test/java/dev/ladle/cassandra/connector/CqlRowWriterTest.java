package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.cluster.CassandraClusterAddress;
import dev.ladle.cassandra.table.CqlTableAddress;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.testing.TestKeyspace;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.Schema;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class CqlRowWriterTest {
    private static final Instant BEGUN = Instant.parse("2024-02-29T00:00:00Z");

    private final TestKeyspace keyspace = TestKeyspace.create();

    @BeforeEach
    void createTable() {
        keyspace.execute("CREATE TABLE t (id text PRIMARY KEY, l list<text>)");
    }

    @AfterEach
    void drop() {
        keyspace.close();
    }

    @Test
    void aTaskThatStartsOnlyAfterTheNextImportDoesNotUndoIt() {
        Instant next = BEGUN.plus(Duration.ofMinutes(2));
        try (CqlRowWriter successor = writer(next, next)) {
            successor.write(row("a", "new"));
        }
        try (CqlRowWriter stalled = writer(BEGUN, BEGUN.plus(Duration.ofDays(1)))) {
            stalled.write(row("a", "old"));
        }

        assertThat(keyspace.rows("SELECT l FROM t")).containsExactly("['new']");
    }

    @Test
    void anotherAttemptDoublesNoListInWhateverOrderItsRowsCome() {
        try (CqlRowWriter first = writer(BEGUN, BEGUN)) {
            first.write(row("a", "x"));
            first.write(row("b", "y"));
        }
        try (CqlRowWriter second = writer(BEGUN, BEGUN.plusMillis(1))) {
            second.write(row("b", "y"));
            second.write(row("a", "x"));
        }

        assertThat(keyspace.rows("SELECT id, l FROM t")).containsExactly("'a'|['x']", "'b'|['y']");
    }

    @Test
    void closingReportsARefusalOfTheLastRow() {
        CqlRowWriter writer = writer(BEGUN, BEGUN);
        writer.write(row("a", "kept"));
        writer.write(row("", "no key"));

        assertThatThrownBy(writer::close).hasMessageContainingAll("row id = ''", "Key may not be empty");
        assertThat(keyspace.rows("SELECT l FROM t")).containsExactly("['kept']");
    }

    private CqlRowWriter writer(Instant importBegan, Instant taskBegan) {
        CqlTableSession table = CqlTableSession.at(new CqlTableAddress(
                CassandraClusterAddress.at(TestKeyspace.HOST, TestKeyspace.port()), keyspace.name(), "t"));
        Schema source = new Schema(
                Optional.empty(),
                Stream.of("id", "v")
                        .map(name -> new Column(name, Kind.STRING, Types.VARCHAR, "text", 0, 0, true))
                        .toList());
        return new CqlRowWriter(
                table,
                CqlInsertStatement.of(table, CqlToSqlColumnMapping.parseAll("id,l:[v]"), source),
                DefaultConsistencyLevel.ONE,
                new CqlRowWriter.Timestamps(importBegan, taskBegan, false));
    }

    private static Row row(String id, String value) {
        Row row = new Row(2);
        row.add(id);
        row.add(value);
        return row;
    }
}

package dev.ladle.cassandra.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.cluster.Cluster;
import dev.ladle.cassandra.table.OpenTable;
import dev.ladle.cassandra.table.Pairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.testing.TestKeyspace;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.Schema;
import java.sql.Types;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableWriterTest {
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
    void aWriterThatWakesLateNeitherUndoesNorDoublesItsSuccessor() {
        try (TableWriter stalled = writer()) {
            try (TableWriter successor = writer()) {
                successor.write(row("a", "new"));
            }
            stalled.write(row("a", "old"));
        }

        assertThat(keyspace.rows("SELECT l FROM t")).containsExactly("['new']");
    }

    @Test
    void closingReportsARefusalOfTheLastRow() {
        TableWriter writer = writer();
        writer.write(row("a", "kept"));
        writer.write(row("", "no key"));

        assertThatThrownBy(writer::close).hasMessageContainingAll("row id = ''", "Key may not be empty");
        assertThat(keyspace.rows("SELECT l FROM t")).containsExactly("['kept']");
    }

    private TableWriter writer() {
        OpenTable table = OpenTable.at(
                new TableAddress(Cluster.at(TestKeyspace.HOST, TestKeyspace.port()), keyspace.name(), "t"));
        Schema source = new Schema(
                Optional.empty(),
                Stream.of("id", "v")
                        .map(name -> new Column(name, Kind.STRING, Types.VARCHAR, "text", 0, 0, true))
                        .toList());
        return new TableWriter(
                table, Insertion.of(table, Pairing.parseAll("id,l:[v]"), source), DefaultConsistencyLevel.ONE);
    }

    private static Row row(String id, String value) {
        Row row = new Row(2);
        row.add(id);
        row.add(value);
        return row;
    }
}

package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writers commit late, backdate, roll back and delete at random, while a user who may only SELECT imports. No row may ever
 * arrive twice, and each must arrive within the number of runs that the manual states.
 */
class RandomWritersTest {
    private static final long SEED = Long.getLong("seed", 20240229);
    private static final int COMPARED_ROWS = 24;
    private static final int RUNS = 9;
    private static final int WRITERS = 3;

    @TempDir
    Path directory;

    @OnDatabases(
            h2 = true,
            with = {"INTEGER", "DATE", "TIMESTAMP"})
    void eachRowArrivesOnce(Kind kind, Check check) throws Exception {
        for (Shape shape : Shape.values()) {
            long seed = SEED + 100L * kind.ordinal() + 10L * check.ordinal() + shape.ordinal();
            try (Rig rig = new Rig(TestDatabase.create(kind), directory.resolve(shape.name()))) {
                new Model(rig, check, shape, new Random(seed), "seed " + SEED + ", " + shape).run();
            }
        }
    }

    enum Check {
        INTEGER,
        DATE,
        TIMESTAMP;

        String type(Kind kind) {
            return this != TIMESTAMP ? name() : kind.speaksMySql() ? "DATETIME(6)" : "TIMESTAMP(6)";
        }

        /** The value at a tick of the writers' clock. Several ticks share a day. */
        String at(int tick) {
            LocalDateTime start = LocalDateTime.of(2020, 1, 1, 0, 0);
            return switch (this) {
                case INTEGER -> Integer.toString(tick);
                case DATE -> "'" + start.toLocalDate().plusDays(tick / 8) + "'";
                case TIMESTAMP ->
                    "'"
                            + DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS")
                                    .format(start.plusNanos(tick * 3_600_000_123_000L))
                            + "'";
            };
        }
    }

    private enum Shape {
        KEYED,
        KEYLESS,
        /** With a column that is updated, and one that differs at each reading. */
        QUERY
    }

    private static final class Model {
        private final Rig rig;
        private final Check check;
        private final Shape shape;
        private final Random random;
        private final String story;
        private final List<Connection> writers = new ArrayList<>();
        private int rows;
        private int tick = 100;

        Model(Rig rig, Check check, Shape shape, Random random, String story) {
            this.rig = rig;
            this.check = check;
            this.shape = shape;
            this.random = random;
            this.story = story;
        }

        void run() throws Exception {
            rig.sql("CREATE TABLE t (%s, c %s, status VARCHAR(9))"
                    .formatted(
                            shape == Shape.KEYLESS ? "n INT" : "id INT PRIMARY KEY", check.type(rig.database.kind())));
            rig.compareOnly(COMPARED_ROWS);
            Pull pull = pull();
            try {
                while (writers.size() < WRITERS) {
                    writers.add(rig.open("SELECT 1"));
                }
                for (int run = 0; run < RUNS; run++) {
                    write();
                    importOnce(pull);
                }
                for (Connection writer : writers) {
                    writer.commit();
                }
            } finally {
                for (Connection writer : writers) {
                    writer.close();
                }
            }
            for (int run = 0; run < rows / COMPARED_ROWS + 2; run++) {
                importOnce(pull);
            }
            assertThat(rig.ids()).as(story).containsAll(present());
        }

        private Pull pull() {
            Pull pull = switch (random.nextInt(3)) {
                case 0 -> rig.pull();
                case 1 -> rig.pull().inline();
                default -> rig.pull().bare();
            };
            if (shape == Shape.QUERY) {
                String volatileColumn = rig.database.kind() == Kind.POSTGRESQL ? "RANDOM()" : "RAND()";
                pull.query("SELECT id, c, status, " + volatileColumn + " AS r FROM t WHERE $CONDITIONS");
            }
            if (rig.database.kind() != Kind.H2) {
                pull.user(rig.reader());
            }
            return pull.append("c").mode(Mode.APPEND).splitBy(key(), 1 + random.nextInt(2));
        }

        private void importOnce(Pull pull) throws IOException {
            pull.run();
            assertThat(rig.ids()).as(story).doesNotHaveDuplicates();
        }

        private void write() throws SQLException {
            for (int step = 0; step < 25; step++) {
                Connection writer = writers.get(random.nextInt(WRITERS));
                int choice = random.nextInt(20);
                // The first writer is slow, and keeps its rows back over several runs.
                if (choice < 5 && (writer != writers.get(0) || choice == 0)) {
                    writer.commit();
                } else if (choice == 5) {
                    writer.rollback();
                } else {
                    try (Statement statement = writer.createStatement()) {
                        statement.execute("INSERT INTO t VALUES (" + ++rows + ", " + value() + ", 'new')");
                    }
                }
            }
            if (shape != Shape.KEYLESS || !rig.database.kind().speaksMySql()) {
                changeCommittedRows();
            } else {
                // Without an index, InnoDB would wait for the rows of the open transactions.
                for (Connection writer : writers) {
                    writer.commit();
                }
                changeCommittedRows();
                try (Statement statement = writers.get(0).createStatement()) {
                    statement.execute("INSERT INTO t VALUES (" + ++rows + ", " + check.at(tick - 1) + ", 'new')");
                }
            }
        }

        private void changeCommittedRows() {
            for (long row : present()) {
                String which = " WHERE " + key() + " = " + row;
                switch (random.nextInt(25)) {
                    case 0 -> rig.sql("DELETE FROM t" + which);
                    case 1, 2 -> rig.sql("UPDATE t SET status = 's" + random.nextInt(9) + "'" + which);
                    case 3, 4, 5, 6 -> rig.sql("UPDATE t SET c = " + check.at(tick) + which + " AND c IS NULL");
                    default -> {}
                }
            }
        }

        private String value() {
            tick += random.nextInt(3);
            return switch (random.nextInt(20)) {
                case 0, 1, 2 -> check.at(1 + random.nextInt(tick));
                case 3 -> "NULL";
                case 4 -> check.at(random.nextInt(4) == 0 ? 1_000_000 : tick + 20);
                default -> check.at(tick);
            };
        }

        private String key() {
            return shape == Shape.KEYLESS ? "n" : "id";
        }

        private List<Long> present() {
            return rig.database.query("SELECT " + key() + " FROM t ORDER BY 1").stream()
                    .map(Long::valueOf)
                    .toList();
        }
    }
}

package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Writes input files and exports them. */
record Exports(TestSite site, ConnectionOptions connection) {
    static final FormatOptions CSV = FormatOptions.defaults(ZoneOffset.UTC);

    static TargetTable updating(String table, boolean allowInsert, String... key) {
        return new TargetTable(
                Optional.of(table),
                Optional.empty(),
                List.of(),
                List.of(key),
                allowInsert,
                Optional.empty(),
                false,
                Map.of());
    }

    static TargetTable columns(String table, String... columns) {
        return new TargetTable(
                Optional.of(table),
                Optional.empty(),
                List.of(columns),
                List.of(),
                false,
                Optional.empty(),
                false,
                Map.of());
    }

    static TargetTable staged(String table, String stage, boolean clear) {
        return new TargetTable(
                Optional.of(table), Optional.empty(), List.of(), List.of(), false, Optional.of(stage), clear, Map.of());
    }

    static TargetTable calling(String procedure) {
        return new TargetTable(
                Optional.empty(),
                Optional.of(procedure),
                List.of(),
                List.of(),
                false,
                Optional.empty(),
                false,
                Map.of());
    }

    /** The file is called {@code data}. */
    TestExport plan(TargetTable target, String... lines) {
        try {
            Path file = Files.createTempDirectory(site.workingDirectory(), "in").resolve("data");
            Files.write(file, List.of(lines));
            return new TestExport(connection, target, Location.of(file), CSV, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long run(String table, String... lines) {
        return run(TargetTable.ofTable(table), lines);
    }

    long run(TargetTable target, String... lines) {
        return run(plan(target, lines));
    }

    long run(TestExport plan) {
        return result(plan).rows();
    }

    long run(TestExport plan, TaskRunner workers, TestCommits journal) {
        return result(plan, workers, journal).rows();
    }

    TableLoadRowCounts counts(TargetTable target, String... lines) {
        return counts(result(plan(target, lines)));
    }

    long validated(TargetTable target, String... lines) {
        return run(new TestExport(connection, target, plan(target, lines).supply(), true));
    }

    static TableLoadRowCounts counts(TransferResult result) {
        return new TableLoadRowCounts(
                result.counters().get(TransferResult.INSERTED),
                result.count(TransferResult.UPDATED),
                result.count(TransferResult.SUPERSEDED));
    }

    private TransferResult result(TestExport plan) {
        try (TestCommits commits = new TestCommits()) {
            return result(plan, site, commits);
        }
    }

    TransferResult result(TestExport plan, TaskRunner workers, TestCommits journal) {
        try {
            return plan.run(site, workers, journal, UnaryOperator.identity());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> rows(String table) {
        return Fixtures.rows(connection, Fixtures.tableOptions(table, 1), site).stream()
                .sorted()
                .toList();
    }

    void execute(String... statements) {
        try (Database database = Database.connect(connection, site)) {
            for (String sql : statements) {
                database.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** TaskRunner that say they are remote, so that the load gets its order as JSON and cannot reach the journal. */
    TaskRunner remote() {
        return new TaskRunner() {
            @Override
            public List<String> run(TaskJob job) {
                assertThat(job.repeatable()).isFalse();
                return site.run(job);
            }

            @Override
            public boolean remote() {
                return true;
            }
        };
    }
}

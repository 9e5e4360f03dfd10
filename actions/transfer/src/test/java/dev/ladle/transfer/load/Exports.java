package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.MemoryJournal;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.source.SourceOptions;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import dev.ladle.transfer.work.Work;
import dev.ladle.transfer.work.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    ExportPlan plan(TargetTable target, String... lines) {
        try {
            Path file = Files.createTempDirectory(site.workingDirectory(), "in").resolve("data");
            Files.write(file, List.of(lines));
            return new ExportPlan(connection, target, Location.of(file), CSV, false);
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

    long run(ExportPlan plan) {
        return run(plan, site, new MemoryJournal());
    }

    long run(ExportPlan plan, Workers workers, Journal journal) {
        return result(plan, workers, journal).records();
    }

    RowCounts counts(TargetTable target, String... lines) {
        return result(plan(target, lines), site, new MemoryJournal()).rows().orElseThrow();
    }

    long validated(TargetTable target, String... lines) {
        return run(new ExportPlan(connection, target, plan(target, lines).supply(), true));
    }

    ExportResult result(ExportPlan plan, Workers workers, Journal journal) {
        try {
            return new Exporter(site, workers, journal).run(plan);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> rows(String table) {
        return Fixtures.rows(connection, SourceOptions.ofTable(table, 1), site).stream()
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

    /** Workers that say they are remote, so that the load gets its order as JSON and cannot reach the journal. */
    Workers remote() {
        return new Workers() {
            @Override
            public List<String> run(
                    Class<? extends Work> work, List<String> inputs, int parallelism, boolean repeatable) {
                assertThat(repeatable).isFalse();
                return site.run(work, inputs, parallelism, false);
            }

            @Override
            public boolean remote() {
                return true;
            }
        };
    }
}

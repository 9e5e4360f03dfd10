package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One run of {@code import-all-tables}. Each table is a commit of its own, and one that fails does not hold up the others.
 * A retry is made in the same pass, so the importer finds the commits of the tables that arrived and reads them no more.
 */
public final class AllTablesImport {
    private final ToolInvocation call;
    private final ConnectionOptions connection;
    private final TableImporter importer;
    private final Monitor monitor;
    private final List<String> failures = new ArrayList<>();
    private Preparation preparation = Preparation.DUE;

    /** Imports single tables into one kind of destination. */
    public interface TableImporter {
        /** Names where and in which form the tables are written, or is absent if every run replaces what it finds there. */
        Optional<String> lastingDestination();

        /** Where a table's files lie, if that is known yet. */
        Optional<Location> directory(SqoopCommand table);

        TransferResult run(SqoopCommand table, Transfers transfers, Runnable prepare) throws IOException;
    }

    private enum Preparation {
        DUE,
        BEGUN,
        OVER
    }

    public AllTablesImport(ToolInvocation call, ConnectionOptions connection, TableImporter importer) {
        this.call = call;
        this.connection = connection;
        this.importer = importer;
        this.monitor = call.workplace().monitor();
    }

    public ActionResult run(List<SqoopCommand> tables) {
        if (tables.isEmpty()) {
            monitor.warn(connection.address() + " has no table to import");
            call.prepare().run();
            return ToolResults.ofTransfer(0, 0, Optional.empty());
        }
        if (call.origin().isPresent()) {
            return importEach(arrivedFirst(tables), call.transfers(), true);
        }
        Optional<String> destination = importer.lastingDestination();
        if (destination.isEmpty()) {
            return importEach(tables, call.transfers(), false);
        }
        try (AllTablesCheckpoint pass = AllTablesCheckpoint.open(call.workplace(), source(), destination.get())) {
            ActionResult result = importEach(tables, pass.transfers(), true);
            pass.finish();
            return result;
        }
    }

    /** One address can lead to the tables of several schemas, since an account or a parameter may choose the schema. */
    private String source() {
        return connection.address() + "\n" + connection.schema().orElseGet(this::defaultSchema);
    }

    private String defaultSchema() {
        try (Database database = Database.connect(connection, call.transfers().context())) {
            try {
                return database.dialect().catalog().defaultSchema(database);
            } catch (SQLException e) {
                throw database.failure("Cannot find the session's schema", e);
            }
        }
    }

    private ActionResult importEach(List<SqoopCommand> tables, Transfers transfers, boolean resumable) {
        List<TransferResult> results = new ArrayList<>();
        for (SqoopCommand table : tables) {
            Optional<TransferResult> result = attempt(table, transfers);
            result.ifPresent(results::add);
            if (result.isEmpty() && results.size() + failures.size() < tables.size() && !sourceAnswers(transfers)) {
                break;
            }
        }
        if (!failures.isEmpty()) {
            throw new LadleException(summary(tables.size(), results.size(), resumable));
        }
        return ToolResults.ofTransfer(
                results.stream().mapToLong(TransferResult::rows).sum(),
                results.stream()
                        .mapToLong(result -> result.count(TransferResult.BYTES))
                        .sum(),
                Optional.empty());
    }

    private Optional<TransferResult> attempt(SqoopCommand table, Transfers transfers) {
        String name = table.required(Flag.TABLE);
        monitor.info("Importing " + name);
        try {
            TransferResult result = UserErrors.explained(() -> importer.run(table, transfers, this::prepareOnce));
            // A table that arrived without <prepare> is an earlier attempt's, and <prepare> would delete it.
            preparation = Preparation.OVER;
            return Optional.of(result);
        } catch (LadleException e) {
            call.workplace().cancellation().throwIfRequested();
            if (preparation == Preparation.BEGUN) {
                throw e;
            }
            monitor.warn("The table " + name + " was not imported: " + e.getMessage());
            failures.add(name + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    private void prepareOnce() {
        if (preparation == Preparation.DUE) {
            preparation = Preparation.BEGUN;
            call.prepare().run();
            preparation = Preparation.OVER;
        }
    }

    /** The first table decides whether {@code <prepare>} runs, so on a retry it must be one that has arrived. */
    private List<SqoopCommand> arrivedFirst(List<SqoopCommand> tables) {
        Transfers transfers = call.transfers();
        String step = transfers.log().origin().step();
        Set<String> filled = transfers.log().ofRun().stream()
                .filter(commit -> commit.step().equals(step))
                .map(CommitRecord::destination)
                .collect(Collectors.toSet());
        Set<SqoopCommand> arrived = tables.stream()
                .filter(table -> !filled.isEmpty() && liesIn(filled, table, transfers))
                .collect(Collectors.toSet());
        return tables.stream()
                .sorted(Comparator.comparing(table -> !arrived.contains(table)))
                .toList();
    }

    private boolean liesIn(Set<String> directories, SqoopCommand table, Transfers transfers) {
        try {
            return importer.directory(table)
                    .filter(directory ->
                            directories.contains(transfers.canonical(directory).text()))
                    .isPresent();
        } catch (LadleException e) {
            // Its import meets the same fault, and reports it.
            return false;
        }
    }

    /** Once the database is gone, each further table would only wait for a timeout of its own. */
    private boolean sourceAnswers(Transfers transfers) {
        try {
            Database.connect(connection, transfers.context()).close();
            return true;
        } catch (TransferException e) {
            monitor.warn("No further table is tried: " + e.getMessage());
            return false;
        }
    }

    private String summary(int tables, int arrived, boolean resumable) {
        int untried = tables - arrived - failures.size();
        return "Imported " + arrived + " of " + tables + " tables. These failed:\n  " + String.join("\n  ", failures)
                + (untried > 0 ? "\nThe database stopped answering, so " + untried + " more were not tried." : "")
                + (resumable && arrived > 0
                        ? "\nA retry keeps the tables that have arrived, and imports the others."
                        : "");
    }
}

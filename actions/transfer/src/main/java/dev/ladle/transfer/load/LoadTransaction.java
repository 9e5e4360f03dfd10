package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.database.SqoopParity;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.UniqueKeyUpsert;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt at a load, on one connection and in one transaction, in whichever process does the work. */
final class LoadTransaction implements PendingLoad {
    private final LoadPlan plan;
    private final String id;
    private final TransferContext context;
    private final Database database;
    private Effect effect = Effect.NONE;
    private @Nullable Step lastStep;

    LoadTransaction(LoadPlan plan, String id, TransferContext context) {
        this.plan = plan;
        this.id = id;
        this.context = context;
        database = Database.connect(plan.connection(), context);
    }

    /** The signal that is up for as long as a commit's transaction has a session. */
    static String sessionSignal(String id) {
        return "ladle-" + id;
    }

    @Override
    public Effect effect() {
        return effect;
    }

    @Override
    public LoadResult load() throws IOException {
        return explained(() -> {
            Writing writing = database.dialect().writing();
            writing.prepare(database);
            ColumnMapping mapping =
                    ColumnMapping.of(database, plan.target(), plan.input().provenance());
            if (!mapping.generated().isEmpty()) {
                context.info(plan.target().name() + " computes " + String.join(", ", mapping.generated())
                        + " itself, so the input's values for that are not stored.");
            }
            mapping.matching().flatMap(KeyMatching::upsert).ifPresent(this::explain);
            requireSqoopParity(mapping);
            TableLoader loader = new TableLoader(database, plan, mapping, context);
            return plan.target().procedure().isPresent() || writing.rollsBack(database, mapping.table())
                    ? inTransaction(mapping, loader)
                    : afterChecking(mapping, loader);
        });
    }

    /** For a task on a cluster, whose commit waits for the process that stores the intent. */
    void awaitPermission(LoadResult loaded) throws IOException {
        explained(() -> {
            Optional<CommitHandshake> handshake = CommitHandshake.over(database, id);
            if (handshake.isPresent()) {
                handshake.get().awaitPermission(loaded, context);
            }
            return loaded;
        });
    }

    @Override
    public LoadResult commit() throws IOException {
        return explained(Objects.requireNonNull(lastStep));
    }

    @Override
    public void close() {
        database.close();
    }

    private LoadResult explained(Step step) throws IOException {
        try {
            return step.run();
        } catch (SQLException e) {
            throw database.failure("Cannot export to " + plan.target().name(), e);
        }
    }

    private void requireSqoopParity(ColumnMapping mapping) throws SQLException {
        SqoopParity.Transfer transfer = new SqoopParity.Transfer(
                mapping.input().columns(),
                Optional.empty(),
                plan.input().provenance().zone(),
                !plan.input().provenance().knowsInstants(mapping.input()));
        Optional<String> difference = database.dialect().sqoopParity().difference(database, transfer);
        if (difference.isPresent()) {
            throw new TransferException("Cannot export to " + plan.target().name() + ". " + difference.get());
        }
    }

    private LoadResult inTransaction(ColumnMapping mapping, TableLoader loader) throws SQLException, IOException {
        Transactions preferred = database.dialect().writing().transactions(database);
        try {
            return loadWith(preferred, mapping, loader);
        } catch (TableLoader.RefusedBatch refused) {
            if (!preferred.needsPlainTransaction(refused.errorCode())) {
                throw refused;
            }
            preferred.rollBack(database, id);
            context.info(plan.target().name()
                    + " cannot be loaded in a two-phase transaction, so the export starts again in a plain one.");
            return loadWith(new Transactions() {}, mapping, loader);
        }
    }

    private LoadResult loadWith(Transactions transactions, ColumnMapping mapping, TableLoader loader)
            throws SQLException, IOException {
        transactions.begin(database, id);
        announce();
        TableLoader.Undo undo = () -> {
            transactions.rollBack(database, id);
            transactions.begin(database, id);
        };
        LoadCounts counts = mapping.staging().isPresent()
                ? new StagingTable(database, mapping, plan.target().clearStagingTable()).load(loader, undo)
                : loader.load(mapping.table(), mapping.types(), undo);
        review(counts, mapping);
        LoadResult result = result(counts, transactions.ready(database, id));
        lastStep = () -> {
            database.checkNotCancelled();
            effect = Effect.IN_DOUBT;
            try {
                transactions.commit(database, id);
            } catch (SQLException e) {
                // A broken constraint or a lost race is an answer. Anything else may have come after the commit.
                effect = String.valueOf(e.getSQLState()).matches("23...|4000[012]") ? Effect.NONE : Effect.IN_DOUBT;
                throw e;
            }
            effect = Effect.COMMITTED;
            return result;
        };
        return result;
    }

    /** A staging table would add nothing here: the move from it could no more be undone than the load. */
    private LoadResult afterChecking(ColumnMapping mapping, TableLoader loader) throws SQLException, IOException {
        context.warn(plan.target().name() + " cannot roll back, so the whole input is checked before it is loaded.");
        announce();
        Writing writing = database.dialect().writing();
        Optional<TableName> scratch = writing.scratchCopy(database, mapping.table());
        if (scratch.isEmpty() && plan.validate() && mapping.matching().isPresent()) {
            throw new TransferException(plan.target().name() + " cannot roll back, so --validate with --update-key must"
                    + " try the load on a temporary copy first, and the database did not make one. That needs the rights"
                    + " CREATE TEMPORARY TABLES and SELECT, and a table without partitions."
                    + " Otherwise, leave --validate out.");
        }
        LoadCounts tried = scratch.isPresent()
                ? loader.load(scratch.get(), mapping.types(), () -> writing.scratchCopy(database, mapping.table()))
                : loader.check();
        // The copy holds all of the table's rows or none. If no record found a row, only the load itself can tell why.
        if (plan.validate() && tried.rows().total() > 0) {
            review(tried, mapping);
        }
        lastStep = () -> {
            effect = Effect.IN_DOUBT;
            LoadCounts counts = loader.loadForGood(mapping.table());
            review(counts, mapping);
            effect = Effect.COMMITTED;
            return result(counts, OptionalLong.empty());
        };
        return new LoadResult(tried.records(), Optional.empty(), OptionalLong.empty());
    }

    private void announce() throws SQLException {
        Optional<Signals> signals = database.dialect().writing().signals(database);
        if (signals.isPresent()) {
            signals.get().raise(database, sessionSignal(id));
        }
    }

    private void explain(UniqueKeyUpsert upsert) {
        String name = plan.target().name();
        if (upsert.keys().isEmpty()) {
            context.warn("As in Sqoop, allowinsert matches records on the unique keys of " + name + " and not on"
                    + " --update-key. Each of them has an AUTO_INCREMENT column that is not exported, so every record is"
                    + " inserted. To update rows, give the table a unique index on the columns that identify them.");
        } else {
            context.info("Records are matched on the unique keys of " + name + ": "
                    + upsert.keys().stream().map(UniqueKeyUpsert.Key::name).collect(Collectors.joining(", ")) + ".");
        }
    }

    private LoadResult result(LoadCounts counts, OptionalLong evidence) {
        return new LoadResult(counts.records(), plan.target().table().map(table -> counts.rows()), evidence);
    }

    private void review(LoadCounts counts, ColumnMapping mapping) {
        long missed = counts.records() - counts.rows().total();
        List<String> findings = new ArrayList<>();
        if (missed > 0) {
            findings.add(missed + " of " + counts.records() + " records "
                    + (plan.target().updateKey().isEmpty()
                            ? "were turned away or redirected by a trigger or rule of "
                            : "matched no row of ")
                    + plan.target().name() + ".");
        }
        findings.addAll(collapsed(counts, mapping));
        report(findings);
    }

    /** The findings about records that shared a row. */
    private List<String> collapsed(LoadCounts counts, ColumnMapping mapping) {
        String ofAll = " of " + counts.records() + " records ";
        List<String> findings = new ArrayList<>();
        if (counts.rows().superseded() > 0) {
            findings.add(counts.rows().superseded() + ofAll + "were superseded by a later record for the same row of "
                    + plan.target().name() + ".");
        }
        if (counts.untraced() > 0) {
            findings.add(counts.untraced() + ofAll + "found a row of "
                    + plan.target().name() + " through "
                    + String.join(" or ", mapping.matching().orElseThrow().untraceableKeys())
                    + ", which does not consist of whole exported columns. Ladle cannot tell whether they superseded"
                    + " other records of this export.");
        }
        return findings;
    }

    private void report(List<String> findings) {
        if (plan.validate() && !findings.isEmpty()) {
            throw new TransferException("Validation failed: " + String.join(" ", findings));
        }
        findings.forEach(context::warn);
    }

    private interface Step {
        LoadResult run() throws SQLException, IOException;
    }
}

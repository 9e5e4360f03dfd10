package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.SqoopDifferenceDetector;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.UniqueKeyUpsert;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.load.TableLoadRowCounts.LoadCounts;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt at a load, on one connection and in one transaction, in whichever process does the work. */
final class TableLoadTransaction implements UncommittedTableLoad {
    private final TableLoadSpec plan;
    private final String id;
    private final TransferContext context;
    private final Database database;
    private final TargetTransaction transaction;
    private Effect effectWithoutTransaction = Effect.NONE;
    private @Nullable Step lastStep;

    TableLoadTransaction(TableLoadSpec plan, String id, TransferContext context) {
        this.plan = plan;
        this.id = id;
        this.context = context;
        database = Database.connect(plan.connection(), context);
        transaction = new TargetTransaction(database, id);
    }

    @Override
    public Effect effect() {
        return effectWithoutTransaction == Effect.NONE ? transaction.effect() : effectWithoutTransaction;
    }

    @Override
    public TableLoadResult load() throws IOException {
        return explained(() -> {
            Writing writing = database.dialect().writing();
            writing.prepare(database);
            plan.hooks().beforeLookups(database);
            ColumnMapping mapping =
                    ColumnMapping.of(database, plan.target(), plan.input().provenance(), plan.isCopy());
            if (!mapping.generated().isEmpty()) {
                context.info(plan.target().name() + " computes " + String.join(", ", mapping.generated())
                        + " itself, so the input's values for that are not stored.");
            }
            mapping.matching().flatMap(UpdateKeyMatching::upsert).ifPresent(this::explain);
            if (!plan.isCopy()) {
                requireSqoopParity(mapping);
            }
            if (plan.target().replaced().isPresent()) {
                requireReplaceable(mapping.table());
            }
            DatabaseTableLoader loader = new DatabaseTableLoader(database, plan, mapping, context);
            boolean rollsBack = plan.target().procedure().isPresent() || writing.rollsBack(database, mapping.table());
            database.lookup().endLimitedWaits();
            return rollsBack ? inTransaction(mapping, loader) : afterChecking(mapping, loader);
        });
    }

    /** For a task on a cluster, whose commit waits for the process that stores the intent. */
    void awaitPermission(TableLoadResult loaded) throws IOException {
        explained(() -> {
            Optional<RemoteCommitHandshake> handshake = RemoteCommitHandshake.over(database, id);
            if (handshake.isPresent()) {
                handshake.get().awaitPermission(loaded, context);
            }
            return loaded;
        });
    }

    @Override
    public TableLoadResult commit() throws IOException {
        return explained(Objects.requireNonNull(lastStep));
    }

    @Override
    public void close() {
        database.close();
    }

    private TableLoadResult explained(Step step) throws IOException {
        try {
            return step.run();
        } catch (SQLException e) {
            throw database.failure(plan.failed(), e);
        }
    }

    private void requireSqoopParity(ColumnMapping mapping) throws SQLException {
        SqoopDifferenceDetector.Transfer transfer = new SqoopDifferenceDetector.Transfer(
                mapping.input().columns(),
                Optional.empty(),
                plan.input().provenance().zone(),
                !plan.input().provenance().knowsInstants(mapping.input()));
        Optional<String> difference = database.dialect().sqoopParity().difference(database, transfer);
        if (difference.isPresent()) {
            throw new TransferException(plan.failed() + ". " + difference.get());
        }
    }

    private TableLoadResult inTransaction(ColumnMapping mapping, DatabaseTableLoader loader)
            throws SQLException, IOException {
        Transactions preferred = database.dialect().writing().transactions(database);
        try {
            return loadWith(preferred, mapping, loader);
        } catch (DatabaseTableLoader.RefusedBatch refused) {
            if (!preferred.needsPlainTransaction(refused.errorCode())) {
                throw refused;
            }
            preferred.rollBack(database, id);
            context.info(plan.target().name()
                    + " cannot be loaded in a two-phase transaction, so the load starts again in a plain one.");
            return loadWith(new Transactions() {}, mapping, loader);
        }
    }

    private TableLoadResult loadWith(Transactions transactions, ColumnMapping mapping, DatabaseTableLoader loader)
            throws SQLException, IOException {
        transaction.begin(transactions);
        plan.hooks().limitLockWaits(database);
        plan.hooks().beforeLoad(database);
        deleteReplaced(mapping.table())
                .ifPresent(rows -> context.info(
                        "Replacing " + rows + " rows of " + plan.target().name() + "."));
        DatabaseTableLoader.Undo undo = () -> {
            transaction.restart();
            plan.hooks().limitLockWaits(database);
            deleteReplaced(mapping.table());
        };
        LoadCounts counts = mapping.staging().isPresent()
                ? new StagingTableLoader(database, mapping, plan.target().clearStagingTable()).load(loader, undo)
                : loader.load(mapping.table(), mapping.types(), undo);
        checkCounts(counts, mapping);
        requireWithinReplaced(mapping.table(), counts.rows().inserted());
        plan.hooks().afterLoad(database);
        TableLoadResult result = result(counts, transaction.ready());
        lastStep = () -> {
            transaction.commit();
            return result;
        };
        return result;
    }

    private void requireReplaceable(TableName table) throws SQLException {
        if (!database.dialect().writing().rollsBack(database, table)) {
            throw new TransferException(
                    "The rows of " + table + " cannot be replaced, because the table cannot roll back and a failure"
                            + " would lose them. Give it a transactional engine, such as InnoDB.");
        }
        Catalog catalog = database.dialect().catalog();
        if (catalog.isView(database, catalog.qualified(database, table))) {
            throw new TransferException("The rows of the view " + table
                    + " cannot be replaced, because Ladle cannot tell what deleting them would"
                    + " do to other tables. Name the table.");
        }
        List<String> others = catalog.changedByDeleting(
                database, table, plan.target().replaced().equals(Optional.of(TargetTable.ALL_ROWS)));
        if (!others.isEmpty()) {
            throw new TransferException("Replacing the rows of " + table + " would also delete or change rows of "
                    + String.join(", ", others)
                    + ", through a foreign key's ON DELETE action. Merge the rows on their key instead.");
        }
    }

    /** Unlike TRUNCATE, a DELETE rolls back everywhere, and readers see the old rows until it commits. */
    private OptionalLong deleteReplaced(TableName table) throws SQLException {
        if (plan.target().replaced().isEmpty()) {
            return OptionalLong.empty();
        }
        database.dialect().writing().awaitOtherReplacements(database, table);
        return OptionalLong.of(database.execute("DELETE" + fromReplaced(table)));
    }

    /** The next run would not delete a row that lies outside the condition, and would add it again. */
    private void requireWithinReplaced(TableName table, long inserted) throws SQLException {
        if (plan.target()
                .replaced()
                .filter(condition -> !condition.equals(TargetTable.ALL_ROWS))
                .isEmpty()) {
            return;
        }
        try (Statement statement = database.createStatement()) {
            String count = "SELECT " + database.dialect().syntax().countRows() + fromReplaced(table);
            long outside = inserted
                    - Database.rows(statement.executeQuery(count), row -> row.getLong(1))
                            .get(0);
            if (outside > 0) {
                throw new TransferException(
                        outside + " of the " + inserted + " records do not meet the condition for the rows of " + table
                                + " that are replaced, so the next run would add them again. Widen the condition, or leave them out.");
            }
        }
    }

    private String fromReplaced(TableName table) throws SQLException {
        // The line break ends a comment.
        return " FROM " + database.sql(table) + " WHERE ("
                + plan.target().replaced().orElseThrow() + "\n)";
    }

    /** For a table that cannot roll back. A staging table would not help, since the move from it could not be undone either. */
    private TableLoadResult afterChecking(ColumnMapping mapping, DatabaseTableLoader loader)
            throws SQLException, IOException {
        context.warn(plan.target().name() + " cannot roll back, so the whole input is checked before it is loaded.");
        transaction.raiseSessionSignal();
        Writing writing = database.dialect().writing();
        Optional<TableName> scratch = writing.scratchCopy(database, mapping.table());
        if (scratch.isEmpty() && plan.validate() && mapping.matching().isPresent()) {
            throw new TransferException(plan.target().name() + " cannot roll back, so " + TransferOption.VALIDATE
                    + " with " + TransferOption.UPDATE_KEY + " must"
                    + " try the load on a temporary copy first, and the database did not make one. That needs the rights"
                    + " CREATE TEMPORARY TABLES and SELECT, and a table without partitions."
                    + " Otherwise, leave " + TransferOption.VALIDATE + " out.");
        }
        LoadCounts tried = scratch.isPresent()
                ? loader.load(scratch.get(), mapping.types(), () -> writing.scratchCopy(database, mapping.table()))
                : loader.check();
        // The scratch table of a large table starts empty. So if no record found a row, only the real load can tell.
        if (plan.validate() && tried.rows().total() > 0) {
            checkCounts(tried, mapping);
        }
        lastStep = () -> {
            effectWithoutTransaction = Effect.IN_DOUBT;
            LoadCounts counts = loader.loadIrreversibly(mapping.table());
            checkCounts(counts, mapping);
            effectWithoutTransaction = Effect.COMMITTED;
            return result(counts, OptionalLong.empty());
        };
        return new TableLoadResult(tried.records(), Optional.empty(), OptionalLong.empty());
    }

    private void explain(UniqueKeyUpsert upsert) {
        String name = plan.target().name();
        if (upsert.keys().isEmpty()) {
            context.warn("As in Sqoop, allowinsert matches records on the unique keys of " + name + " and not on"
                    + " " + TransferOption.UPDATE_KEY
                    + ". Each of them has an AUTO_INCREMENT column that is not exported, so every record is"
                    + " inserted. To update rows, give the table a unique index on the columns that identify them.");
        } else {
            context.info("Records are matched on the unique keys of " + name + ": "
                    + upsert.keys().stream().map(UniqueKeyUpsert.Key::name).collect(Collectors.joining(", ")) + ".");
        }
    }

    private TableLoadResult result(LoadCounts counts, OptionalLong evidence) {
        return new TableLoadResult(counts.records(), plan.target().table().map(table -> counts.rows()), evidence);
    }

    private void checkCounts(LoadCounts counts, ColumnMapping mapping) {
        long missed = counts.records() - counts.rows().total();
        List<String> findings = new ArrayList<>();
        if (missed > 0) {
            findings.add(missed + " of " + counts.records() + " records "
                    + (plan.target().updateKey().isEmpty()
                            ? "were turned away or redirected by a trigger or rule of "
                            : "matched no row of ")
                    + plan.target().name() + ".");
        }
        findings.addAll(sharedRows(counts, mapping));
        report(findings);
    }

    /** The findings about records that went to the same row. */
    private List<String> sharedRows(LoadCounts counts, ColumnMapping mapping) {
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
        TableLoadResult run() throws SQLException, IOException;
    }
}

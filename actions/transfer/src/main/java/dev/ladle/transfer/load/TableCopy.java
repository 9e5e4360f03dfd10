package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.transfer.cursor.DoubtPolicy;
import dev.ladle.transfer.database.ColumnNames;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.load.TableDestination.CopyOptions;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Gets a table ready for a source that has columns of its own. It creates the table if it may, and stops a copy whose
 * cursor and table disagree, since that would skip or repeat rows.
 */
final class TableCopy {
    private final TransferEnvironment environment;
    private final Destination.Request request;
    private final TableName table;
    private final CopyOptions options;
    private Optional<TableName> created = Optional.empty();
    private Optional<RowSample> delivered = Optional.empty();
    private @Nullable CopiedRows input;

    TableCopy(TransferEnvironment environment, Destination.Request request, TableName table, CopyOptions options) {
        this.environment = environment;
        this.request = request;
        this.table = table;
        this.options = options;
    }

    /** Returns the source's rows, spelled for the table. The target's update key goes by the source's names. */
    CopiedRows open(Database database, TargetTable target, RowFeed rows) throws SQLException, IOException {
        List<CursorMove> moves =
                request.source().cursor().map(environment.log()::moves).orElse(List.of());
        requireDeliveredRows(database, moves);
        Schema source = rows.table().schema();
        ColumnNames names = new ColumnNames("the source", source.names());
        List<String> mergeKey = target.updateKey().stream()
                .map(typed -> names.names().get(names.indexOf(typed)))
                .distinct()
                .toList();
        if (options.create() && !database.exists(table)) {
            create(database, rows.definition(), mergeKey);
        }
        CopiedColumns columns = CopiedColumns.of(database, database.table(target.name()), source, mergeKey);
        if (!database.dialect().writing().rollsBack(database, table)) {
            throw new TransferException(
                    table + " cannot roll back, so a copy that fails would leave a part of its rows."
                            + " Give it a transactional engine, such as InnoDB.");
        }
        if (request.source().incremental() && moves.isEmpty()) {
            requireNoRepeatedRows(database, columns);
        }
        if (!mergeKey.isEmpty() && !database.dialect().catalog().mayHaveIndex(database, table, columns.mergeKey())) {
            environment.context().warn(table + " has no index on its merge key, so each changed row costs a scan.");
        }
        input = new CopiedRows(rows, columns);
        return input;
    }

    /** What the commit log keeps of a load. A load without rows passes on the sample of the one before. */
    LoadDetail detail(LoadResult loaded) {
        CopiedRows read = request.source().incremental() && loaded.records() > 0 ? input : null;
        return LoadDetail.of(loaded.evidence(), created, read == null ? delivered : Optional.of(read.sample()));
    }

    /** Most databases commit a CREATE TABLE. So it is noted first, and the table is dropped if the commit fails. */
    private void create(Database database, TableDefinition source, List<String> mergeKey) throws SQLException {
        List<String> key = mergeKey.isEmpty() && !options.keepsVersions() ? source.key() : mergeKey;
        database.dialect().writing().prepare(database);
        note(Optional.of(table));
        try {
            database.dialect()
                    .ddl()
                    .createTable(database, table, new TableDefinition(source.columns(), source.notNull(), key));
        } catch (SQLException e) {
            if (!Database.isConnectionFailure(e)) {
                // If a table of this name exists now, it is someone else's.
                note(Optional.empty());
            }
            throw database.failure("Cannot create " + table, e);
        }
        environment.context().info("Created the table " + table);
    }

    private void note(Optional<TableName> made) {
        created = made;
        request.lease().note(request.commit(), Json.write(LoadDetail.of(OptionalLong.empty(), made, Optional.empty())));
    }

    /** Fails if the table has been dropped, emptied or restored since the cursor last delivered rows to it. */
    private void requireDeliveredRows(Database database, List<CursorMove> moves) throws SQLException {
        List<CursorMove> sinceSet =
                moves.stream().takeWhile(move -> move.destination().isPresent()).toList();
        Optional<String> here = Optional.of(request.lease().destination());
        if (!sinceSet.isEmpty() && !sinceSet.get(0).destination().equals(here)) {
            environment
                    .context()
                    .warn("The job's last run wrote to "
                            + sinceSet.get(0).destination().orElseThrow() + ". " + table
                            + " gets only the rows after those.");
        }
        Optional<CursorMove> last = sinceSet.stream()
                .filter(move -> move.destination().equals(here))
                .findFirst();
        // If the commit has been purged, all that is known is that the table should not be empty.
        Optional<RowSample> sample = last.flatMap(move -> move.commit()
                .flatMap(environment.log()::find)
                .map(commit -> LoadDetail.of(commit).sample())
                .orElse(Optional.of(RowSample.ANY_ROW)));
        if (sample.isEmpty() || (database.exists(table) && sample.get().isFoundIn(database, table))) {
            delivered = sample;
        } else if (options.doubt() != DoubtPolicy.SKIP) {
            throw new TransferException(table + " no longer has the rows that were last copied to it, as if it had been"
                    + " dropped, emptied or restored. The cursor has passed them, so this run would not bring them back."
                    + " Nothing was copied. To copy them again, run 'ladle cursors set "
                    + last.orElseThrow().name()
                    + " VALUE' with the highest check value that the table still has, or one below the source's lowest."
                    + " To go on without them, give -D " + DoubtPolicy.SETTING + "=skip.");
        }
    }

    /** A table with a key refuses a row that it has already. One without would take it again. */
    private void requireNoRepeatedRows(Database database, CopiedColumns columns) throws SQLException {
        if (options.fromBeginning()
                && options.doubt() != DoubtPolicy.IMPORT
                && columns.rowKey().isEmpty()
                && RowSample.ANY_ROW.isFoundIn(database, table)) {
            throw new TransferException(table + " has rows already, and this copy starts from the beginning, so it may"
                    + " add them again. Nothing was copied. Give the table's highest check value as the last value, or"
                    + " -D " + DoubtPolicy.SETTING + "=import if the source's rows are all new.");
        }
    }
}

package dev.ladle.transfer.sqlsource;

import dev.ladle.transfer.cursor.IncrementalRowSelection;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.TableName.TableOverlap;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.SourceSnapshotQueries;
import dev.ladle.transfer.pipeline.SourceTable;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.source.SqlRowCondition;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One read of a table or query. Its session holds the snapshot open until the rows have been read. */
final class DatabaseTableScan implements Scan, SourceSnapshotQueries {
    private final TransferContext context;
    private final DatabaseTableSourceSpec spec;
    private final SourceSnapshotSession session;
    private final Source.Request request;
    private final UserErrors.FileWork<ImportRowSelector> planner;
    private ImportRowSelector selector = ImportRowSelector.ALL;
    private List<KeyRangeSplit> ranges = List.of();
    private boolean closed;

    /** The planner may take long, so it is called only after the destination has accepted the columns. */
    DatabaseTableScan(
            TransferContext context,
            DatabaseTableSourceSpec spec,
            SourceSnapshotSession session,
            Source.Request request,
            UserErrors.FileWork<ImportRowSelector> planner) {
        this.context = context;
        this.spec = spec;
        this.session = session;
        this.request = request;
        this.planner = planner;
    }

    @Override
    public List<SourceTable> tables() {
        return List.of(new SourceTable(session.schema(), session.primaryKey()));
    }

    @Override
    public TableDefinition definition() {
        return session.definition();
    }

    /** An incremental import must look into its rows. */
    @Override
    public Optional<String> encoding() {
        return spec.incremental().isEmpty() ? session.encoding() : Optional.empty();
    }

    @Override
    public TableOverlap overlapWith(Database database, TableName table) {
        return session.overlapWith(database, table);
    }

    @Override
    public List<Split> splits() throws IOException {
        selector = planner.run();
        Optional<IncrementalRowSelection> selection = selector.selection();
        ranges = selection.isPresent()
                ? selection.get().splits(session)
                : session.splits(SqlRowCondition.ALL, List.of());
        if (!ranges.isEmpty() && selection.isPresent() && request.scratch().isPresent()) {
            DatabaseTableSplit.share(selection.get(), request.scratch().get(), context.storage());
        }
        return ranges.stream().<Split>map(this::split).toList();
    }

    @Override
    public int parallelism() {
        return spec.rows().parallelism();
    }

    @Override
    public <T> Optional<List<T>> readTogether(TransferContext readers, SplitConsumer<T> consumer) throws IOException {
        return session.readTogether(ranges, readers, (range, reader) -> {
            DatabaseTableSplit split = split(range);
            return consumer.accept(split, split.filtered(reader, session.schema(), context.storage()));
        });
    }

    @Override
    public Optional<SourceSnapshotQueries> preview() {
        return Optional.of(this);
    }

    @Override
    public Optional<String> checkColumn() {
        return selector.selection().map(selection -> selection.column().name());
    }

    @Override
    public long count(boolean wholeTable) {
        return session.count(condition(wholeTable));
    }

    @Override
    public RowReader read(List<String> columns, boolean wholeTable) {
        return session.read(columns, condition(wholeTable));
    }

    @Override
    public List<String> extremes(String column) {
        return Stream.concat(
                        session.min(column, SqlRowCondition.ALL).stream(),
                        session.max(column, SqlRowCondition.ALL).stream())
                .toList();
    }

    @Override
    public Optional<Checkpoint> finish(long rows, List<String> texts) throws IOException {
        List<DatabaseTableSplit.Report> reports = texts.stream()
                .map(text -> Json.read(text, DatabaseTableSplit.Report.class))
                .toList();
        if (spec.validate() && !ranges.isEmpty()) {
            long read = reports.isEmpty()
                    ? rows
                    : reports.stream()
                            .mapToLong(DatabaseTableSplit.Report::read)
                            .sum();
            long counted = count(false);
            if (read != counted) {
                throw new TransferException(
                        TransferOption.VALIDATE + ": the source has " + counted + " rows, but " + read
                                + " were read. Nothing was published to "
                                + request.destination().name() + ".");
            }
        }
        Optional<Checkpoint> next = selector.checkpointer().after(rows, reports, context.storage());
        // The next step, such as a merge, may take long, and an open snapshot keeps the database from reclaiming space.
        close();
        return next;
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            try (session) {
                selector.resources().close();
            }
        }
    }

    private SqlRowCondition condition(boolean wholeTable) {
        return selector.selection()
                .filter(any -> !wholeTable)
                .map(IncrementalRowSelection::condition)
                .orElse(SqlRowCondition.ALL);
    }

    private DatabaseTableSplit split(KeyRangeSplit range) {
        Optional<Location> scratch =
                request.scratch().filter(any -> selector.selection().isPresent());
        return new DatabaseTableSplit(range, selector.selection().filter(any -> scratch.isEmpty()), scratch);
    }
}

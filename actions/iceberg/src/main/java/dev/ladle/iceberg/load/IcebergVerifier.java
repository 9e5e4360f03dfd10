package dev.ladle.iceberg.load;

import dev.ladle.iceberg.catalog.IcebergErrors;
import dev.ladle.iceberg.merge.DataFileRewriter;
import dev.ladle.iceberg.read.TableFileReader;
import dev.ladle.iceberg.read.TableRows;
import dev.ladle.iceberg.write.IcebergTypes;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.CustomLoadDestination;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.verify.ImportComparison;
import dev.ladle.transfer.verify.ImportVerifier;
import dev.ladle.transfer.verify.TransferVerificationResult;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Compares a table with the rows that its import should have brought by now. Those are first written as the import would write
 * them, so that both sides have passed through the table's types.
 *
 * @param deliversChangedRows whether the source delivers a row again when it changes
 */
public record IcebergVerifier(IcebergDestination destination, boolean deliversChangedRows) implements ImportVerifier {
    @Override
    public Destination.Traits traits() {
        return destination.traits();
    }

    @Override
    public TransferVerificationResult verify(Source due, int listed) throws IOException {
        CompletableFuture<TransferVerificationResult> result = new CompletableFuture<>();
        IcebergLoad.FileChoice compare = (table, files, rows) -> {
            result.complete(comparison(table, rows).of(staged(table, files, rows), published(table, rows), listed));
            return List.of();
        };
        return IcebergErrors.explained(traits().name(), () -> {
            try (Transfer transfer = Transfer.open(destination.environment(), due, destination)) {
                TableOperations table = destination
                        .table()
                        .open()
                        .orElseThrow(() -> new TransferException("There is no table " + traits().name() + "."));
                transfer.dryRun(
                        due,
                        new CustomLoadDestination(
                                destination,
                                request -> new IcebergLoad(destination, request, Optional.of(table), compare)));
            }
            return result.join();
        });
    }

    @Override
    public long repair(Source newAndLate, Source delivered) throws IOException {
        return IcebergErrors.explained(traits().name(), () -> {
            try (Transfer transfer = Transfer.open(destination.environment(), newAndLate, destination)) {
                long rows = transfer.commit(newAndLate, destination).rows();
                return rows
                        + transfer.commit(
                                        delivered,
                                        new CustomLoadDestination(
                                                destination, request -> destination.begin(request, this::missing)))
                                .rows();
            }
        });
    }

    private List<DataFile> missing(Table table, List<DataFile> files, RowFeed rows) throws IOException {
        Optional<Predicate<Row>> missing =
                comparison(table, rows).missing(staged(table, files, rows), published(table, rows));
        List<DataFile> chosen = new ArrayList<>();
        for (DataFile file : missing.isPresent() ? files : List.<DataFile>of()) {
            BitSet positions = new BitSet();
            try (RowReader reader = staged(table, List.of(file), rows).get()) {
                Row row = new Row(rows.table().schema().columns().size());
                for (int position = 0; reader.next(row); position++) {
                    positions.set(position, missing.get().test(row));
                }
            }
            if (!positions.isEmpty()) {
                chosen.addAll(
                        new DataFileRewriter(table, destination.environment().context())
                                .rewrite(
                                        List.of(new TableFileReader(table).uncommitted(file)),
                                        position -> !positions.get(Math.toIntExact(position)),
                                        Long.MAX_VALUE));
            }
        }
        return chosen;
    }

    private ImportComparison comparison(Table table, RowFeed rows) throws IOException {
        Schema first = Collections.min(table.schemas().values(), Comparator.comparingInt(Schema::schemaId));
        int lastInAllRows = PropertyUtil.propertyAsInt(
                table.properties(), SchemaEvolution.LAST_FIELD_IN_ALL_ROWS, first.highestFieldId());
        ToIntFunction<String> fieldId =
                name -> table.schema().asStruct().caseInsensitiveField(name).fieldId();
        List<String> added = rows.table().schema().names().stream()
                .filter(name -> fieldId.applyAsInt(name) > lastInAllRows)
                .sorted(Comparator.comparingInt(fieldId))
                .toList();
        List<String> key = destination.options().mergeKey();
        return new ImportComparison(rows, rows.table().schema(), key, added, deliversChangedRows && key.isEmpty());
    }

    private Supplier<RowReader> staged(Table table, List<DataFile> files, RowFeed rows) {
        return reader(
                table,
                files.stream().map(new TableFileReader(table)::uncommitted).toList(),
                rows);
    }

    private Supplier<RowReader> published(Table table, RowFeed rows) throws IOException {
        return reader(table, new TableFileReader(table).files(List.of()), rows);
    }

    private Supplier<RowReader> reader(Table table, List<FileScanTask> files, RowFeed rows) {
        Layout columns = new Layout(rows.table().schema(), IcebergTypes.options());
        return () -> UserErrors.explained(() ->
                TableRows.open(table, files, columns, destination.environment().storage(), notice -> {}));
    }
}

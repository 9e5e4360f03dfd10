package dev.ladle.transfer.load;

import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.load.TableDestination.CopyOptions;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.CustomLoadDestination;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.verify.ImportVerifier;
import dev.ladle.transfer.verify.TransferVerificationResult;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Compares a copy's table with the rows that it should have by now.
 *
 * @param rounds whether the copy rounds a number or a time that has more digits than its column
 */
public record TableCopyVerifier(
        TransferEnvironment environment,
        ConnectionOptions connection,
        TargetTable target,
        boolean rounds,
        CopyOptions options)
        implements ImportVerifier {
    @Override
    public Destination.Traits traits() {
        return table(options.doubt()).traits();
    }

    @Override
    public TransferVerificationResult verify(Source due, int listed) throws IOException {
        CompletableFuture<TransferVerificationResult> result = new CompletableFuture<>();
        Load comparing = new Load() {
            @Override
            public void write(RowFeed rows) throws IOException {
                result.complete(compare(rows, comparison -> comparison.differences(listed)));
            }

            @Override
            public Intent prepare(Optional<Checkpoint> next) {
                return Intent.of(0);
            }
        };
        TableDestination table = table(options.doubt());
        try (Transfer transfer = Transfer.open(environment, due, table)) {
            transfer.dryRun(due, new CustomLoadDestination(table, request -> comparing));
        }
        return result.join();
    }

    /** The guards against lost and repeated rows stand down, since the comparison finds just the rows that are missing. */
    @Override
    public long repair(Source newAndLate, Source delivered) throws IOException {
        TableDestination despiteLoss = table(UncertainDeliveryPolicy.SKIP);
        TableDestination amongOldRows = table(UncertainDeliveryPolicy.IMPORT);
        long rows;
        try (Transfer transfer = Transfer.open(environment, newAndLate, despiteLoss)) {
            rows = transfer.commit(newAndLate, despiteLoss).rows();
        }
        try (Transfer transfer = Transfer.open(environment, delivered, amongOldRows)) {
            TableDestination.RowChoice missing = feed -> compare(feed, TableCopyComparison::missing);
            return rows
                    + transfer.commit(
                                    delivered,
                                    new CustomLoadDestination(
                                            amongOldRows, request -> amongOldRows.begin(request, Optional.of(missing))))
                            .rows();
        }
    }

    private TableDestination table(UncertainDeliveryPolicy doubt) {
        CopyOptions chosen = new CopyOptions(options.create(), options.keepsVersions(), options.refills(), doubt);
        return new TableDestination(environment, connection, target, false, rounds, Optional.of(chosen));
    }

    private <T> T compare(RowFeed rows, Question<T> question) throws IOException {
        try (Database database = Database.connect(connection, environment.context())) {
            try {
                Table table = database.table(target.name());
                Schema source = rows.table().schema();
                TableCopyColumnMapping columns = TableCopyColumnMapping.of(
                        database, table, source, target.updateKeyIn(source), Map.of(), rows::definition);
                return question.ask(new TableCopyComparison(
                        database, table.name(), rows, columns, rounds, options.keepsVersions()));
            } catch (SQLException e) {
                throw database.failure("Cannot read " + target.name(), e);
            }
        }
    }

    private interface Question<T> {
        T ask(TableCopyComparison comparison) throws IOException;
    }
}

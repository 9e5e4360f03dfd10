package dev.ladle.iceberg.load;

import dev.ladle.iceberg.catalog.IcebergErrors;
import dev.ladle.iceberg.catalog.TableHandle;
import dev.ladle.iceberg.commit.IcebergCommitter;
import dev.ladle.iceberg.maintenance.IcebergUpkeep;
import dev.ladle.iceberg.merge.KeyMatcher;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationCommitHistory;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.types.TypeUtil;

/**
 * An Iceberg table as the destination of an import. A load's rows and its cursor are committed in one version of the table.
 *
 * @param prepareForTasks is given each place that the tasks will write to, and refuses one that they cannot reach
 */
public record IcebergDestination(
        TableHandle table,
        IcebergLoadOptions options,
        TransferEnvironment environment,
        Consumer<Location> prepareForTasks)
        implements Destination {
    @Override
    public Traits traits() {
        return new Traits(
                table.name(),
                Optional.empty(),
                Optional.of(options.mergeKey()).filter(key -> !key.isEmpty()),
                options.mergeKey().isEmpty()
                        ? Set.of(Capability.ATOMIC)
                        : Set.of(Capability.ATOMIC, Capability.CHANGES));
    }

    @Override
    public Load begin(Request request) throws IOException {
        return begin(request, IcebergLoad.FileChoice.ALL);
    }

    Load begin(Request request, IcebergLoad.FileChoice choice) throws IOException {
        // It may delete the table's directory.
        request.prepare().run();
        Optional<TableOperations> found = table.open();
        if (request.replayed().isEmpty() && !options.followsLog() && !options.replaces()) {
            new IcebergCommitHistory(table, options, environment)
                    .requireDeliveredRows(request.source(), found.map(TableOperations::current));
        }
        return new IcebergLoad(this, request, found, choice);
    }

    @Override
    public <T> T supervise(UserErrors.FileWork<T> transfer) throws IOException {
        T result = IcebergErrors.explained(table.name(), transfer);
        if (options.followsLog()) {
            new IcebergUpkeep(table, environment).run(Instant.now());
        }
        return result;
    }

    @Override
    public void warmUp() throws IOException {
        Optional<TableOperations> found = options.mergeKey().isEmpty() ? Optional.empty() : table.open();
        if (found.isPresent()) {
            Table present = new BaseTable(found.get(), table.name(), report -> {});
            List<Integer> keyIds =
                    List.copyOf(TypeUtil.getProjectedIds(present.schema().caseInsensitiveSelect(options.mergeKey())));
            new KeyMatcher(present, keyIds, List.of(), environment.context()).warmUp();
        }
    }

    @Override
    public Committer committer() {
        return new IcebergCommitter(table, environment.context());
    }

    @Override
    public DestinationCommitHistory history() {
        return new IcebergCommitHistory(table, options, environment);
    }
}

package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.sqlsource.IncrementalOptions;
import dev.ladle.transfer.sqlsource.SqlSourceSpec;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Keeps an import that is started again after a crash from adding its rows twice. Without a cursor, it would first finish
 * the open commit and then read the same rows.
 */
final class RepeatedImportGuard {
    private RepeatedImportGuard() {}

    /** A hash of what an import reads and of its partition. It does not reveal the query. */
    static String digest(SqlSourceSpec plan, WritableHiveTable target) {
        return Fingerprinter.of(Json.write(List.of(
                plan.connection().address(),
                plan.connection().schema(),
                plan.rows().table(),
                plan.rows().query(),
                plan.rows().where(),
                plan.incremental().flatMap(IncrementalOptions::lastValue),
                target.keys())));
    }

    /**
     * Call this before open commits are settled, and its result afterwards. That throws if one of them was the same
     * import and is now done.
     */
    static Runnable guard(SqlSourceSpec plan, WritableHiveTable target, TransferEnvironment environment)
            throws IOException {
        if (plan.incremental().isPresent()) {
            return () -> {};
        }
        Location directory = environment.storage().canonical(target.directory());
        String digest = digest(plan, target);
        Optional<CommitRecord> open = environment
                .log()
                .pendingBelow(directory.parent().child("").text())
                .stream()
                .filter(commit -> commit.state() == CommitState.INTENDED
                        && commit.destination().equals(directory.text()))
                .filter(commit -> commit.detail().contains(digest))
                .findFirst();
        return () -> open.flatMap(commit -> environment.log().find(commit.id()))
                .filter(commit -> commit.state() == CommitState.DONE)
                .ifPresent(commit -> {
                    throw new LadleException("The same import was interrupted before, and its commit " + commit.id()
                            + " has now been finished: its " + commit.rows() + " rows are in the Hive table "
                            + target.name()
                            + ". Nothing more was read. Run the import again only to add its rows a second time");
                });
    }
}

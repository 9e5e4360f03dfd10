package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.directory.ImportPlan;
import dev.ladle.transfer.directory.IncrementalOptions;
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

    /** Stands for what an import reads, and into which partition, without showing its query. */
    static String digest(ImportPlan plan, WritableHiveTable target) {
        return Fingerprinter.of(Json.write(List.of(
                plan.connection().address(),
                plan.connection().schema(),
                plan.source().table(),
                plan.source().query(),
                plan.source().where(),
                plan.incremental().flatMap(IncrementalOptions::lastValue),
                target.keys())));
    }

    /** Asked before the open commits are settled. The result refuses the import if one of them was its like, and is done. */
    static Runnable guard(ImportPlan plan, WritableHiveTable target, Transfers transfers) throws IOException {
        if (plan.incremental().isPresent()) {
            return () -> {};
        }
        Location directory = transfers.context().storage().canonical(target.directory());
        String digest = digest(plan, target);
        Optional<Commit> open = transfers
                .journal()
                .untidyBelow(directory.parent().child("").text())
                .stream()
                .filter(commit -> commit.state() == Commit.State.INTENDED
                        && commit.destination().equals(directory.text()))
                .filter(commit -> commit.detail().contains(digest))
                .findFirst();
        return () -> open.flatMap(commit -> transfers.journal().find(commit.id()))
                .filter(commit -> commit.state() == Commit.State.DONE)
                .ifPresent(commit -> {
                    throw new LadleException("The same import was interrupted before, and its commit " + commit.id()
                            + " has now been finished: its " + commit.rows() + " rows are in the Hive table "
                            + target.name()
                            + ". Nothing more was read. Run the import again only to add its rows a second time");
                });
    }
}

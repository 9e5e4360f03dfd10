package dev.ladle.transfer.load;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.work.Json;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the journal keeps with an export's commit.
 *
 * @param evidence what the dialect needs to tell the outcome; absent if it cannot
 * @param rows absent if the records had not been loaded yet
 */
record LoadIntent(int version, OptionalLong evidence, Optional<RowCounts> rows) {
    private static final int VERSION = 1;

    static void record(Lease lease, String id, ExportResult result, OptionalLong evidence) {
        lease.intend(
                id, result.records(), Json.write(new LoadIntent(VERSION, evidence, result.rows())), Optional.empty());
    }

    static OptionalLong evidenceOf(Commit commit) {
        return of(commit).evidence();
    }

    static ExportResult resultOf(Commit commit) {
        return new ExportResult(commit.rows(), of(commit).rows());
    }

    private static LoadIntent of(Commit commit) {
        return commit.detail().isEmpty()
                ? new LoadIntent(VERSION, OptionalLong.empty(), Optional.empty())
                : Json.readStored(commit.detail(), LoadIntent.class, VERSION, "The record of commit " + commit.id());
    }
}

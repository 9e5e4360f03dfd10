package dev.ladle.transfer.exporting;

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
record Intent(int version, OptionalLong evidence, Optional<RowCounts> rows) {
    private static final int VERSION = 1;

    static void record(Lease lease, String id, ExportResult result, OptionalLong evidence) {
        lease.intend(id, result.records(), Json.write(new Intent(VERSION, evidence, result.rows())), Optional.empty());
    }

    static OptionalLong evidenceOf(Commit commit) {
        return of(commit).evidence();
    }

    static ExportResult resultOf(Commit commit) {
        return new ExportResult(commit.rows(), of(commit).rows());
    }

    private static Intent of(Commit commit) {
        return commit.detail().isEmpty()
                ? new Intent(VERSION, OptionalLong.empty(), Optional.empty())
                : Json.readStored(commit.detail(), Intent.class, VERSION, "The record of commit " + commit.id());
    }
}

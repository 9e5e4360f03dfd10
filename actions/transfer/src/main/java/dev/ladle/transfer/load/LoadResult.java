package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.work.Json;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a load has done.
 *
 * @param records how many the input held
 * @param rows absent for calls of a procedure, and before the records have been loaded
 * @param evidence what the dialect needs to tell the transaction's outcome later, if it can
 */
record LoadResult(long records, Optional<RowCounts> rows, OptionalLong evidence) {
    private static final int VERSION = 1;

    static OptionalLong evidenceOf(CommitRecord commit) {
        return commit.detail().isEmpty()
                ? OptionalLong.empty()
                : Json.readStored(commit.detail(), Detail.class, VERSION, "The record of commit " + commit.id())
                        .evidence();
    }

    Load.Intent toStore() {
        return new Load.Intent(
                records,
                new Detail(VERSION, evidence),
                rows.map(RowCounts::asCounters).orElse(Map.of()));
    }

    record Detail(int version, OptionalLong evidence) {}
}

package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.work.Json;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the commit log keeps with the commit of a load.
 *
 * @param evidence what the dialect needs to tell the transaction's outcome later, if it can
 * @param created the table, if it was created for this load
 * @param sample present once an incremental copy has delivered rows to the table
 */
record LoadDetail(int version, OptionalLong evidence, Optional<TableName> created, Optional<RowSample> sample) {
    private static final int VERSION = 1;

    static LoadDetail of(OptionalLong evidence, Optional<TableName> created, Optional<RowSample> sample) {
        return new LoadDetail(VERSION, evidence, created, sample);
    }

    static LoadDetail of(CommitRecord commit) {
        return commit.detail().isEmpty()
                ? of(OptionalLong.empty(), Optional.empty(), Optional.empty())
                : Json.readStored(commit.detail(), LoadDetail.class, VERSION, "The record of commit " + commit.id());
    }
}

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
record TableLoadCommitDetail(
        int version, OptionalLong evidence, Optional<TableName> created, Optional<LastCopiedRowSample> sample) {
    private static final int VERSION = 1;

    static TableLoadCommitDetail of(
            OptionalLong evidence, Optional<TableName> created, Optional<LastCopiedRowSample> sample) {
        return new TableLoadCommitDetail(VERSION, evidence, created, sample);
    }

    static TableLoadCommitDetail of(CommitRecord commit) {
        return commit.detail().isEmpty()
                ? of(OptionalLong.empty(), Optional.empty(), Optional.empty())
                : Json.readStored(
                        commit.detail(), TableLoadCommitDetail.class, VERSION, "The record of commit " + commit.id());
    }
}

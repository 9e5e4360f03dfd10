package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the commit log keeps of a mirror's tables with each commit.
 *
 * @param tables all that the mirror has ever written, by their names as the user gave them
 * @param created those that are dropped if the commit fails
 * @param remainders what is left to do to altered tables once the commit is done
 */
record MirrorState(Map<String, Entry> tables, List<TableName> created, List<TableAlteration.Remainder> remainders) {
    /** Empty for a commit of another kind, and for one whose detail has been purged. */
    static Map<String, Entry> tablesAfter(CommitRecord commit) {
        return TableLoadCommitDetail.of(commit)
                .mirror()
                .map(MirrorState::tables)
                .orElse(Map.of());
    }

    /**
     * A table as a commit has left it.
     *
     * @param generation see {@link StoredTables#generationOf}. It is absent if the table is altered after the commit
     * @param matchedDefinition a digest of the source's definition and the table's, if they were found to agree
     */
    record Entry(TableName name, Optional<String> generation, boolean hasRows, Optional<String> matchedDefinition) {
        /** Whether the table has been dropped, made anew or emptied since. */
        boolean isLost(Database database, StoredTables stored) throws SQLException {
            Optional<String> now = stored.generationOf(name);
            return now.isEmpty()
                    || (generation.isPresent() && !generation.equals(now))
                    || (hasRows && !database.hasRows(name));
        }
    }
}

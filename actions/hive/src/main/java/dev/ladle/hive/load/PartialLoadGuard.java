package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.TableDescription;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.UserErrors;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Keeps an export from reading a table that an import has left half loaded, or whose rows another run has replaced. */
record PartialLoadGuard(Transfers transfers, HiveTableName name, TableDescription table) {

    <T> T reading(UserErrors.FileWork<T> work) throws IOException {
        List<CommitRecord> open = transfers.log().pendingBelow("").stream()
                .filter(commit -> commit.state() == CommitState.INTENDED || commit.state() == CommitState.UNKNOWN)
                .toList();
        Optional<Location> directory =
                open.isEmpty() && transfers.log().ofRun().isEmpty() ? Optional.empty() : directory();
        if (directory.isEmpty()) {
            return work.run();
        }
        for (CommitRecord commit : open) {
            if (commit.destination().equals(directory.get().text())) {
                throw new LadleException("The Hive table " + name + " may show only part of its rows, as commit "
                        + commit.id() + " into it is still open. "
                        + (commit.state() == CommitState.UNKNOWN ? "Settle it with 'ladle resolve', and run" : "Run")
                        + " that import again first");
            }
        }
        try (Closeable ignored = transfers.outputGuard().hold(directory.get())) {
            return work.run();
        }
    }

    /** Absent where no import can have written: for a view, and for a table whose files only Hive can reach. */
    private Optional<Location> directory() {
        try {
            return Optional.of(table.location())
                    .filter(location -> !location.isEmpty())
                    .map(location -> transfers.canonical(new Location(location)));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(PartialLoadGuard.class).debug("Cannot reach the files of {}", name, e);
            return Optional.empty();
        }
    }
}

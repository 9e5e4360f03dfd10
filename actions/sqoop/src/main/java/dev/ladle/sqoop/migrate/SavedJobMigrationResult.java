package dev.ladle.sqoop.migrate;

import java.util.List;
import java.util.Optional;

/**
 * What became of one of Sqoop's jobs.
 *
 * @param lastValue where the job's next run starts
 * @param notes what needs a person's attention
 */
public record SavedJobMigrationResult(String name, Outcome outcome, Optional<String> lastValue, List<String> notes) {
    public SavedJobMigrationResult {
        notes = List.copyOf(notes);
    }

    /** What a migration did. */
    public enum Outcome {
        CREATED,
        /** The job was here already, and Sqoop has run it further since. */
        ADVANCED,
        UNCHANGED,
        /** Nothing was stored; a note says why. */
        SKIPPED
    }
}

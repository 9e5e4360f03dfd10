package dev.ladle.metastore.jobs;

/**
 * Names a saved job.
 *
 * @param group what {@code --meta-connect} names, without credentials; empty for the default group
 */
public record SavedJobName(String group, String name) {
    private static final String PREFIX = "job/";

    /** The name of the job's cursor, and of the secret that holds its password. */
    public String key() {
        return PREFIX + name + (group.isEmpty() ? "" : "@" + group);
    }
}

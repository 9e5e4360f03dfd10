package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;

/** Which rows a commit reads. */
sealed interface Scope {
    /**
     * All rows or, for an incremental import, the new and the late ones. Only this moves a cursor.
     *
     * @param thorough whether late rows are sought at any depth
     */
    record New(boolean thorough) implements Scope {}

    /** Those of an earlier commit whose files are gone. */
    record Again(Commit commit) implements Scope {}

    /** Those that were delivered into the directory and are not in its files. */
    record Missing() implements Scope {}
}

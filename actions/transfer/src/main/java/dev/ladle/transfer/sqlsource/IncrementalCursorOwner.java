package dev.ladle.transfer.sqlsource;

/** What an incremental import's cursor belongs to. */
public sealed interface IncrementalCursorOwner {
    /** No cursor is stored, since each run replaces what the previous one wrote. */
    record None() implements IncrementalCursorOwner {}

    /** An import written in a workflow. Its cursor is valid for as long as the destination keeps its hidden record. */
    record Inline() implements IncrementalCursorOwner {}

    /**
     * A command on its own, or a saved job run on another table, query, condition or check column. It is like {@link
     * Inline}, but reads its rows again once their files are gone.
     */
    record AdHoc() implements IncrementalCursorOwner {}

    /**
     * A saved job, which owns its cursor wherever it writes.
     *
     * @param overridden whether this run was given a last value of its own
     */
    record Saved(String cursor, boolean overridden) implements IncrementalCursorOwner {}
}

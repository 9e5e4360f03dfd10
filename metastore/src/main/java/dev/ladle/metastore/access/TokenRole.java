package dev.ladle.metastore.access;

/** What a token allows. */
public enum TokenRole {
    /** Sees runs, logs and jobs, and changes nothing. */
    READER,
    /** Also submits workflows, and so may run any command as the server's user. */
    OPERATOR;

    public boolean includes(TokenRole needed) {
        return compareTo(needed) >= 0;
    }
}

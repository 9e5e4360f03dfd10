package dev.ladle.metastore;

/** A fault in the metastore or its key that an operator can fix. */
public class MetastoreException extends RuntimeException {
    public MetastoreException(String message) {
        super(message);
    }

    public MetastoreException(String message, Throwable cause) {
        super(message, cause);
    }
}

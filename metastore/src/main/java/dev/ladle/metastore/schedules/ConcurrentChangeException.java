package dev.ladle.metastore.schedules;

import dev.ladle.metastore.MetastoreException;

/** A change was not stored, because an operator had changed the coordinator or the instance since it was read. */
public final class ConcurrentChangeException extends MetastoreException {
    public ConcurrentChangeException(String what) {
        super(what + " was changed by another process");
    }
}

package dev.ladle.transfer.database;

import java.sql.SQLException;

/**
 * Named flags that one session sets and others see, and that are cleared when its transaction or connection ends. They need
 * no rights and no table. A name has at most 64 characters, and only one session ever raises it.
 */
public interface Signals {
    void raise(Database database, String name) throws SQLException;

    boolean isRaised(Database database, String name) throws SQLException;

    /** Tells the server to end the session that raised the flag, if there is one. It may take a moment to go. */
    void evict(Database database, String name) throws SQLException;
}

package dev.ladle.transfer.database;

import dev.ladle.transfer.work.Site;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;

/** Opens and breaks connections. */
public interface Connector {
    default Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
        return Drivers.find(options, loader);
    }

    default Connection connect(ConnectionOptions options, Site site) throws SQLException {
        return Drivers.connect(driver(options, site.classLoader()), options.url(), Drivers.properties(options));
    }

    /** Identifies the session of a new connection, so that another one can tell a slow query from a dead peer. */
    default DatabaseSessionProbe probe(Database database) throws SQLException {
        return DatabaseSessionProbe.NONE;
    }

    /** Ends what the connection is doing, from another thread. The connection is of no use afterwards. */
    default void interrupt(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }
}

package dev.ladle.sqoop.imports;

import dev.ladle.testing.TestDriver;
import dev.ladle.testing.destinations.Faults;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;

/** The real drivers behind {@link Faults}. Ladle makes a driver by name, so the faults wait in a static field. */
public final class FaultyDriver extends TestDriver {
    static final AtomicReference<Faults> FAULTS = new AtomicReference<>();

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        return FAULTS.get().around(connectDirectly(url, properties));
    }
}

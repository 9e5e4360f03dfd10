package dev.ladle.hive.session;

import dev.ladle.engine.action.Workplace;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.Callable;

/** Prepares the call that opens a connection. */
final class HiveLogin {
    private HiveLogin() {}

    static Callable<Connection> to(HiveAddress address, Workplace workplace) {
        Driver driver = HiveDriver.load(workplace.settings());
        Properties login = new Properties();
        login.setProperty("user", address.user());
        address.password().ifPresent(password -> {
            workplace.conceal(password);
            login.setProperty("password", password);
        });
        return () -> {
            Thread.currentThread().setContextClassLoader(driver.getClass().getClassLoader());
            return driver.connect(address.url(), login);
        };
    }

    /** The driver's reason for a failed connection, without the URL that it starts with. */
    static String reason(SQLException failure) {
        return HiveException.reason(failure).replaceFirst("^Could not open client transport with JDBC Uri: \\S+: ", "");
    }
}

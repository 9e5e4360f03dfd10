package dev.ladle.hive.session;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.kerberos.Keytab;
import dev.ladle.engine.settings.Settings;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import javax.security.auth.Subject;
import org.ietf.jgss.GSSException;

/** Prepares the call that opens a connection, with a password or with Kerberos. */
final class HiveLogin {
    private static final Pattern PRINCIPAL = Pattern.compile("^[^?#]*;principal=");
    private static final Pattern CHOOSES_LOGIN =
            Pattern.compile("^[^?#]*;(principal|auth|password|serviceDiscoveryMode)=");

    /** The server that ZooKeeper names may ask for Kerberos. */
    private static final String DISCOVERY = ";serviceDiscoveryMode=";

    private HiveLogin() {}

    static Callable<Connection> to(HiveAddress address, Workplace workplace, Map<String, String> variables) {
        Driver driver = HiveJdbcDriverLoader.load(workplace.settings());
        Properties login = new Properties();
        login.setProperty("user", address.user());
        address.password().ifPresent(password -> {
            workplace.conceal(password);
            login.setProperty("password", password);
        });
        variables.forEach((name, value) -> login.setProperty("hivevar:" + name, value));

        String url = url(address, workplace);
        if (PRINCIPAL.matcher(url).find() || (url.contains(DISCOVERY) && prefersKerberos(address, workplace))) {
            Subject subject =
                    workplace.kerberos().logIn(address.keytab().map(file -> new Keytab(address.user(), file)));
            return () -> as(subject, () -> connect(driver, with(url, "kerberosAuthType=fromSubject"), login));
        }
        return () -> connect(driver, url, login);
    }

    /** The driver's reason for a failed connection, without the URL that it starts with. */
    static String reason(SQLException failure) {
        String reason = HiveException.reason(failure)
                .replaceFirst("^Could not open client transport with JDBC Uri: \\S+: ", "");
        if (reason.contains("Unsupported mechanism type PLAIN")) {
            return "it asks for Kerberos. Add ;principal=hive/_HOST@REALM, with the server's principal, to the URL";
        }
        if (reason.contains("Unsupported mechanism type GSSAPI")) {
            return "it does not use Kerberos. Take ;principal= out of the URL";
        }
        if (reason.contains("getSubject is")) {
            return "Hive's driver cannot use Kerberos on Java 23 or newer. Set JAVA_HOME to Java 17 or 21";
        }
        return reason.contains("GSS initiate failed")
                ? "Kerberos refused (" + deepest(failure) + "). Check that the principal in the URL is the server's"
                : reason;
    }

    /** Ladle needs no delegation token, as it logs in itself. */
    private static String url(HiveAddress address, Workplace workplace) {
        String url = address.url().replace(";auth=delegationToken", "");
        return !CHOOSES_LOGIN.matcher(url).find() && prefersKerberos(address, workplace)
                ? principal(workplace.settings())
                        .map(principal -> with(url, "principal=" + principal))
                        .orElse(url)
                : url;
    }

    private static boolean prefersKerberos(HiveAddress address, Workplace workplace) {
        return address.keytab().isPresent()
                || (address.password().isEmpty() && workplace.kerberos().configured());
    }

    /** What the action's credentials say. HiveServer2 runs under the same service name as the metastore. */
    private static Optional<String> principal(Settings settings) {
        return settings.text("hive2.server.principal")
                .or(() -> settings.text("hcat.metastore.principal")
                        .or(() -> settings.text("hive.metastore.kerberos.principal"))
                        .map(metastore -> metastore.replaceFirst("/[^@]*", "/_HOST")));
    }

    /** The driver's own parameters stand after the database, and before Hive's settings and variables. */
    private static String with(String url, String parameter) {
        String head = url.replaceFirst("(?s)[?#].*", "");
        boolean hasPath = head.replaceFirst(";.*", "").indexOf('/', "jdbc:hive2://".length()) >= 0;
        return (hasPath ? head : head.replaceFirst(";|$", "/$0")) + ";" + parameter + url.substring(head.length());
    }

    private static Connection connect(Driver driver, String url, Properties login) throws SQLException {
        Thread.currentThread().setContextClassLoader(driver.getClass().getClassLoader());
        return driver.connect(url, login);
    }

    private static Connection as(Subject subject, PrivilegedExceptionAction<Connection> connect) throws Exception {
        try {
            return Subject.doAs(subject, connect);
        } catch (PrivilegedActionException e) {
            throw e.getException();
        }
    }

    private static String deepest(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null || failure instanceof GSSException ? HiveException.reason(failure) : deepest(cause);
    }
}

package dev.ladle.engine.kerberos;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.apache.hadoop.conf.Configuration;

/**
 * An installation's Kerberos identity: its keytab, or else the ticket cache. No job can choose another for Hadoop, whose
 * login is one for the whole process.
 */
public final class Kerberos {
    public static final String AUTHENTICATION = "hadoop.security.authentication";
    static final String PRINCIPAL = "ladle.kerberos.principal";
    static final String KEYTAB = "ladle.kerberos.keytab";
    private static final String REALMS = "java.security.krb5.conf";

    private final Settings settings;
    private final Map<String, String> environment;
    private final BooleanSupplier secured;
    private final Supplier<Configuration> hadoop;

    /** Takes the installation's own settings, and those of its cluster. */
    public Kerberos(
            Settings settings,
            Map<String, String> environment,
            BooleanSupplier secured,
            Supplier<Configuration> hadoop) {
        this.settings = settings;
        this.environment = environment;
        this.secured = secured;
        this.hadoop = hadoop;
    }

    static LadleException noTicket() {
        return new LadleException("Kerberos is needed, but there is no valid ticket. Set " + PRINCIPAL + " and "
                + KEYTAB + ", or run kinit with a ticket cache that is a file");
    }

    /** Whether the installation is set up for Kerberos at all. */
    public boolean configured() {
        return secured.getAsBoolean() || keytab().isPresent();
    }

    /** Gives Hadoop's clients a ticket, or a new one if theirs nears its end. Without a secured cluster it does nothing. */
    public void logInToCluster() {
        if (secured.getAsBoolean()) {
            findRealms();
            HadoopLogin.ensure(keytab(), hadoop);
        }
    }

    /** A valid ticket for a service other than Hadoop, from the given keytab or else for the installation's identity. */
    public Subject logIn(Optional<Keytab> other) {
        if (other.isEmpty() && secured.getAsBoolean()) {
            logInToCluster();
            return HadoopLogin.subject();
        }
        findRealms();
        return IsolatedLogin.of(other.or(this::keytab));
    }

    private Optional<Keytab> keytab() {
        Optional<String> principal = settings.text(PRINCIPAL);
        Optional<String> file = settings.text(KEYTAB);
        if (principal.isPresent() != file.isPresent()) {
            throw new LadleException(
                    principal.isPresent() ? PRINCIPAL + " needs " + KEYTAB : KEYTAB + " needs " + PRINCIPAL);
        }
        return file.map(
                name -> new Keytab(principal.orElseThrow(), Path.of(name).toAbsolutePath()));
    }

    /** Java does not read the variable that kinit does. */
    private void findRealms() {
        Optional.ofNullable(environment.get("KRB5_CONFIG"))
                .ifPresent(file -> System.getProperties().putIfAbsent(REALMS, file));
    }
}

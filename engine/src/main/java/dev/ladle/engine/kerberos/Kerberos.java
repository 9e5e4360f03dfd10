package dev.ladle.engine.kerberos;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.SubjectUtil;

/**
 * An installation's Kerberos identity: its keytab, or else the ticket cache. No job can choose another for Hadoop,
 * whose login is one for the whole process.
 */
public final class Kerberos {
    public static final String AUTHENTICATION = "hadoop.security.authentication";
    private static final String PRINCIPAL = "ladle.kerberos.principal";
    private static final String KEYTAB = "ladle.kerberos.keytab";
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

    private static LadleException noTicket() {
        return new LadleException("Kerberos is needed, but there is no valid ticket. Set " + PRINCIPAL + " and "
                + KEYTAB + ", or run kinit with a ticket cache that is a file");
    }

    /** Whether the installation is set up for Kerberos at all. */
    public boolean configured() {
        return secured.getAsBoolean() || keytab().isPresent();
    }

    /**
     * Gives Hadoop's clients a ticket, or a new one if theirs nears its end. Without a secured cluster it does nothing.
     */
    public void logInToCluster() {
        if (secured.getAsBoolean()) {
            findRealms();
            HadoopLogin.ensure(keytab(), hadoop);
        }
    }

    /**
     * A valid ticket for a service other than Hadoop, from the given keytab or else for the installation's identity.
     */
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

    /**
     * The login that Hadoop keeps for the process. In the middle of long work, Hadoop's clients renew it by themselves.
     */
    private static final class HadoopLogin {
        private HadoopLogin() {}

        static synchronized void ensure(Optional<Keytab> keytab, Supplier<Configuration> hadoop) {
            // A program that embeds Ladle may have set this up already.
            if (!UserGroupInformation.isSecurityEnabled()) {
                configure(hadoop.get());
            }
            keytab.ifPresentOrElse(HadoopLogin::fromKeytab, HadoopLogin::fromCache);
        }

        static Subject subject() {
            try {
                return subjectOf(UserGroupInformation.getLoginUser());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private static void configure(Configuration hadoop) {
            try {
                UserGroupInformation.setConfiguration(hadoop);
                SecurityUtil.setConfiguration(hadoop);
            } catch (IllegalArgumentException e) {
                throw new LadleException(
                        "the cluster asks for Kerberos, which cannot be set up: " + e.getMessage()
                                + ". Check default_realm in /etc/krb5.conf, or in the file that KRB5_CONFIG names",
                        e);
            }
        }

        private static void fromKeytab(Keytab keytab) {
            try {
                UserGroupInformation user = UserGroupInformation.getLoginUser();
                if (user.isFromKeytab()
                        && user.getUserName().equals(keytab.fullPrincipal().getName())) {
                    user.checkTGTAndReloginFromKeytab();
                } else {
                    UserGroupInformation.loginUserFromKeytab(
                            keytab.checkedPrincipal(), keytab.file().toString());
                }
            } catch (IOException e) {
                throw keytab.refused(e);
            }
        }

        private static void fromCache() {
            try {
                UserGroupInformation user = UserGroupInformation.getLoginUser();
                if (user.isFromKeytab()) {
                    user.checkTGTAndReloginFromKeytab();
                } else if (user.getTokens().isEmpty() && !IsolatedLogin.hasTicket(subjectOf(user))) {
                    // Someone may have run kinit since.
                    UserGroupInformation.loginUserFromSubject(null);
                    if (!IsolatedLogin.hasTicket(subject())) {
                        throw Kerberos.noTicket();
                    }
                }
            } catch (IOException e) {
                throw new LadleException("cannot log in to Kerberos from the ticket cache: " + e.getMessage(), e);
            }
        }

        private static Subject subjectOf(UserGroupInformation user) {
            return user.doAs((PrivilegedAction<Subject>) SubjectUtil::current);
        }
    }

    /** A login that leaves Hadoop's alone, and never prompts. */
    private static final class IsolatedLogin extends javax.security.auth.login.Configuration {
        private final Map<String, String> options;

        private IsolatedLogin(Map<String, String> options) {
            this.options = options;
        }

        static Subject of(Optional<Keytab> keytab) {
            Map<String, String> options = new HashMap<>(Map.of("doNotPrompt", "true"));
            options.put(keytab.isPresent() ? "useKeyTab" : "useTicketCache", "true");
            keytab.ifPresent(given ->
                    options.putAll(Map.of("keyTab", given.file().toString(), "principal", given.checkedPrincipal())));
            try {
                LoginContext context = new LoginContext("ladle", new Subject(), null, new IsolatedLogin(options));
                context.login();
                return context.getSubject();
            } catch (LoginException e) {
                throw keytab.map(given -> given.refused(e)).orElseGet(Kerberos::noTicket);
            }
        }

        static boolean hasTicket(Subject subject) {
            return subject.getPrivateCredentials(KerberosTicket.class).stream()
                    .anyMatch(ticket ->
                            ticket.isCurrent() && ticket.getServer().getName().startsWith("krbtgt/"));
        }

        @Override
        public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            return new AppConfigurationEntry[] {
                new AppConfigurationEntry(
                        "com.sun.security.auth.module.Krb5LoginModule", LoginModuleControlFlag.REQUIRED, options)
            };
        }
    }
}

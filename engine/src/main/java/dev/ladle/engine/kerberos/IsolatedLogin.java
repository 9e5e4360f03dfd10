package dev.ladle.engine.kerberos;

import java.util.Map;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;

/** A login that leaves Hadoop's alone, and never prompts. */
final class IsolatedLogin extends Configuration {
    private final Map<String, String> options;

    private IsolatedLogin(Map<String, String> options) {
        this.options = options;
    }

    static Subject of(Optional<Keytab> keytab) {
        Map<String, String> options = keytab.map(given -> Map.of(
                        "doNotPrompt",
                        "true",
                        "useKeyTab",
                        "true",
                        "keyTab",
                        given.file().toString(),
                        "principal",
                        given.checkedPrincipal()))
                .orElse(Map.of("doNotPrompt", "true", "useTicketCache", "true"));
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

package dev.ladle.engine.kerberos;

import dev.ladle.engine.error.LadleException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.PrivilegedAction;
import java.util.Optional;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.SubjectUtil;

/** The login that Hadoop keeps for the process. In the middle of long work, Hadoop's clients renew it by themselves. */
final class HadoopLogin {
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

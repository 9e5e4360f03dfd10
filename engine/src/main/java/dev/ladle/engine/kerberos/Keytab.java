package dev.ladle.engine.kerberos;

import dev.ladle.engine.error.LadleException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import org.apache.hadoop.security.SecurityUtil;

/** A principal, and the file that holds its key. {@code _HOST} in the principal stands for this machine's name. */
public record Keytab(String principal, Path file) {
    KerberosPrincipal fullPrincipal() {
        try {
            return new KerberosPrincipal(SecurityUtil.getServerPrincipal(principal, ""));
        } catch (IOException | IllegalArgumentException e) {
            throw refused(e);
        }
    }

    /** The full principal, if its key is there. Java's own message for each flaw is "Unable to obtain password". */
    String checkedPrincipal() {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new LadleException(
                    "the keytab " + file + (Files.exists(file) ? " cannot be read" : " does not exist"));
        }
        KerberosPrincipal name = fullPrincipal();
        if (KeyTab.getUnboundInstance(file.toFile()).getKeys(name).length == 0) {
            throw new LadleException("the keytab " + file + " holds no key for " + name + " that Java can use."
                    + " List its principals and key types with: klist -ke " + file);
        }
        return name.getName();
    }

    LadleException refused(Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && cause.getCause().getMessage() != null) {
            cause = cause.getCause();
        }
        return new LadleException(
                "cannot log in to Kerberos as " + principal + " with " + file + ": "
                        + Objects.requireNonNullElse(cause.getMessage(), cause.toString())
                        + ". Check that the keytab is current, and the realm and its KDC in krb5.conf",
                failure);
    }
}

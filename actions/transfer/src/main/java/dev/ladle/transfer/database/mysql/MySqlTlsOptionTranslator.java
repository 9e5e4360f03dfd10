package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.error.TransferException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates Connector/J's TLS options for MariaDB's driver, which ignores options that it does not know. */
final class MySqlTlsOptionTranslator {
    static final String MODE = "sslMode";

    private static final Pattern ABOUT_TLS = Pattern.compile("(?i)ssl|tls|certificate|keystore|truststore|fips");
    private static final Pattern UNDERSTOOD = Pattern.compile("(?i)sslMode|serverSslCert|tlsSocketType"
            + "|enabledSsl(Protocol|Cipher)Suites|keyStore(Password|Type)?|trustStore(Password|Type)?"
            + "|fallbackToSystem(Key|Trust)Store");
    private static final Map<String, String> RENAMED = Map.of(
            "enabledTLSProtocols", "enabledSslProtocolSuites",
            "tlsVersions", "enabledSslProtocolSuites",
            "tlsCiphersuites", "enabledSslCipherSuites",
            "clientCertificateKeyStoreUrl", "keyStore",
            "clientCertificateKeyStorePassword", "keyStorePassword",
            "clientCertificateKeyStoreType", "keyStoreType",
            "trustCertificateKeyStoreUrl", "trustStore",
            "trustCertificateKeyStorePassword", "trustStorePassword",
            "trustCertificateKeyStoreType", "trustStoreType");

    private MySqlTlsOptionTranslator() {}

    /**
     * Rewrites the settings, whose names must match in any case.
     *
     * @param connectorJ whether they were written for Connector/J, which uses TLS unasked where the server has it
     * @return whether a server without TLS may be used all the same
     */
    static boolean translate(String url, Map<String, String> settings, boolean connectorJ) {
        if (connectorJ
                && url.contains("(")
                && ABOUT_TLS.matcher(url.substring(url.indexOf('('))).find()) {
            throw refusal("a TLS option for one host");
        }
        RENAMED.forEach((theirs, ours) ->
                Optional.ofNullable(settings.remove(theirs)).ifPresent(value -> settings.put(ours, value)));
        String mode = mode(settings, connectorJ);
        for (String name : settings.keySet()) {
            if (ABOUT_TLS.matcher(name).find() && !UNDERSTOOD.matcher(name).matches()) {
                throw refusal("the option " + name);
            }
        }
        boolean optional = mode.equalsIgnoreCase("preferred");
        settings.put(MODE, optional ? "trust" : mode);
        return optional;
    }

    /** Adds advice to the error of a failed login, if TLS or its absence was the cause. */
    static SQLException withRemedy(SQLException failure) {
        String causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .map(Throwable::toString)
                .collect(Collectors.joining("\n"));
        String remedy;
        if (causes.matches("(?is).*(PKIX|certificate|trustAnchors).*")) {
            remedy = "The server's certificate is not trusted. Add it to a trust store that the URL names, or give"
                    + " sslMode=REQUIRED to encrypt without checking it";
        } else if (causes.contains("SSLHandshakeException") || causes.contains("SSLException")) {
            remedy =
                    "The TLS handshake failed. MySQL before 5.7.28 may offer only TLS 1.1, which Java refuses; for such a"
                            + " server give sslMode=DISABLED";
        } else if (causes.matches("(?is).*public key.*")) {
            remedy = "This account's login needs TLS or the server's key. Take useSSL=false or sslMode=DISABLED out of"
                    + " the URL, or add sslMode=REQUIRED or allowPublicKeyRetrieval=true";
        } else {
            return failure;
        }
        return new SQLException(
                String.valueOf(failure.getMessage()).replaceFirst("\\.?\\s*$", ". ") + remedy, "08001", failure);
    }

    private static String mode(Map<String, String> settings, boolean connectorJ) {
        Optional<Boolean> use = flag(settings, "useSSL");
        Optional<Boolean> require = flag(settings, "requireSSL");
        Optional<Boolean> verify = flag(settings, "trustServerCertificate").map(trusted -> !trusted);
        Optional<Boolean> verifyChain =
                flag(settings, "verifyServerCertificate").or(() -> verify);
        boolean anyHost = flag(settings, "disableSslHostnameVerification").orElse(connectorJ);
        String stated = settings.get(MODE);
        if (stated != null) {
            return stated;
        }
        boolean wanted = require.orElse(false) || use.orElse(verifyChain.orElse(false));
        if (!wanted) {
            return use.isEmpty() && connectorJ ? "preferred" : "disable";
        }
        // Connector/J 5.1 checks the certificate when useSSL is set, and 8 does not. The stricter one decides.
        if (!verifyChain.orElse(use.orElse(false))) {
            return "trust";
        }
        return anyHost ? "verify-ca" : "verify-full";
    }

    private static Optional<Boolean> flag(Map<String, String> settings, String name) {
        return Optional.ofNullable(settings.remove(name)).map(value -> switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1", "" -> true;
            case "false", "no", "0" -> false;
            default -> throw new TransferException("The option " + name + " must be true or false, not " + value + ".");
        });
    }

    private static TransferException refusal(String what) {
        return new TransferException("MariaDB's driver, which serves this URL, would ignore " + what
                + ". Say it with sslMode, or put Connector/J's jar in $LADLE_HOME/lib.");
    }
}

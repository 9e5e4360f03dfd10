package dev.ladle.cassandra.cluster;

import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import com.datastax.oss.driver.api.core.ssl.SslEngineFactory;
import dev.ladle.transfer.error.TransferException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * Encryption towards nodes whose certificates are trusted and name their hosts.
 *
 * @param trusted certificates in Base64; with none, those that the JVM trusts
 * @param protocol the name of an {@link SSLContext}
 * @param ciphers the cipher suites to offer; with none, the JVM's
 */
public record CassandraTlsSettings(List<String> trusted, String protocol, List<String> ciphers) {
    public static final String DEFAULT_PROTOCOL = "TLS";

    public CassandraTlsSettings {
        trusted = List.copyOf(trusted);
        ciphers = List.copyOf(ciphers);
    }

    /** Trusts the certificates of a JKS or PKCS12 file, or without one those that the JVM trusts. */
    public static CassandraTlsSettings trusting(Optional<Path> truststore, Optional<String> password) {
        return new CassandraTlsSettings(
                truststore.map(file -> certificates(file, password)).orElse(List.of()), DEFAULT_PROTOCOL, List.of());
    }

    private static List<String> certificates(Path file, Optional<String> password) {
        if (!Files.isRegularFile(file)) {
            throw new TransferException("The truststore " + file + " is not a file.");
        }
        List<String> found = new ArrayList<>();
        try {
            KeyStore store = KeyStore.getInstance(
                    file.toFile(), password.map(String::toCharArray).orElse(null));
            for (String alias : Collections.list(store.aliases())) {
                Certificate certificate = store.getCertificate(alias);
                if (certificate != null) {
                    found.add(Base64.getEncoder().encodeToString(certificate.getEncoded()));
                }
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new TransferException(
                    "Cannot read the truststore " + file + ": " + e.getMessage()
                            + ". It must be a JKS or PKCS12 file, given with its password.",
                    e);
        }
        if (found.isEmpty()) {
            throw new TransferException("The truststore " + file + " shows no certificates."
                    + (password.isEmpty() ? " Give its password." : ""));
        }
        return found;
    }

    SslEngineFactory engines() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted.isEmpty() ? null : store());
            SSLContext context = SSLContext.getInstance(protocol);
            context.init(null, trust.getTrustManagers(), null);
            return new ProgrammaticSslEngineFactory(
                    context, ciphers.isEmpty() ? null : ciphers.toArray(String[]::new), true);
        } catch (IOException | GeneralSecurityException e) {
            throw new TransferException("Cannot set up TLS for Cassandra: " + e.getMessage() + ".", e);
        }
    }

    private KeyStore store() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        for (String encoded : trusted) {
            store.setCertificateEntry(
                    "trusted-" + store.size(),
                    factory.generateCertificate(
                            new ByteArrayInputStream(Base64.getDecoder().decode(encoded))));
        }
        return store;
    }
}

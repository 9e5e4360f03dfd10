package dev.ladle.cassandra.cluster;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import io.netty.channel.ConnectTimeoutException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLHandshakeException;

/** Finds the reason in the driver's failures, which wrap it in lists of nodes, steps and connections. */
public final class CqlFailureMessages {
    private CqlFailureMessages() {}

    /** Why a request failed, as a sentence. */
    public static String of(Throwable failure) {
        List<Throwable> chain = chain(failure);
        return sentence(chain.get(chain.size() - 1));
    }

    static String ofConnecting(RuntimeException failure, CassandraClusterAddress cluster) {
        if (failure instanceof IllegalStateException) {
            return sentence(failure);
        }
        for (Throwable cause : chain(failure)) {
            if (cause instanceof AuthenticationException) {
                return cluster.login().isEmpty()
                        ? "it wants a user name and a password."
                        : "it refused the login. Check the user name and the password.";
            }
            if (cause instanceof SSLHandshakeException) {
                return "TLS failed: " + of(cause)
                        + " The node's certificate must be in the truststore, or signed by one that is, and must name"
                        + " the host.";
            }
            if (cause instanceof ConnectTimeoutException || cause instanceof DriverTimeoutException) {
                return "no answer. Check the host and the port.";
            }
            if (cause instanceof SocketException
                    && String.valueOf(cause.getMessage()).contains("refused")) {
                return "connection refused. Check the host and the port, and that the node is running.";
            }
        }
        return of(failure) + " Check the port, and whether the node uses TLS.";
    }

    /** The failure and its causes, outermost first. The driver attaches some causes as suppressed. */
    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>(List.of(failure));
        if (failure instanceof AllNodesFailedException all) {
            all.getAllErrors().values().stream()
                    .flatMap(List::stream)
                    .findFirst()
                    .ifPresent(first -> chain.addAll(chain(first)));
        } else if (failure.getSuppressed().length > 0) {
            chain.addAll(chain(failure.getSuppressed()[0]));
        } else if (failure.getCause() != null) {
            chain.addAll(chain(failure.getCause()));
        }
        return chain;
    }

    private static String sentence(Throwable failure) {
        String text = Objects.requireNonNullElse(failure.getMessage(), "the connection was closed")
                .strip();
        return text.endsWith(".") ? text : text + ".";
    }
}

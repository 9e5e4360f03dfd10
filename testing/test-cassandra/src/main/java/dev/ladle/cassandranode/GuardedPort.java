package dev.ladle.cassandranode;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import org.apache.cassandra.auth.PasswordAuthenticator;
import org.apache.cassandra.config.EncryptionOptions.TlsEncryptionPolicy;
import org.apache.cassandra.service.NativeTransportService;
import org.apache.cassandra.transport.Server;

/**
 * Cassandra's password check, asked for on a second port only. Cassandra itself wants a login from every client or from
 * none, and tests need both.
 */
public final class GuardedPort extends PasswordAuthenticator {
    private static final String THREADS = "guarded-port";

    /** Listens for clients that use TLS and log in. */
    static void open(InetAddress address, int port) {
        DefaultThreadFactory threads = new DefaultThreadFactory(THREADS);
        EventLoopGroup group = NativeTransportService.useEpoll()
                ? new EpollEventLoopGroup(1, threads)
                : new NioEventLoopGroup(1, threads);
        new Server.Builder()
                .withEventLoopGroup(group)
                .withHost(address)
                .withPort(port)
                .withTlsEncryptionPolicy(TlsEncryptionPolicy.ENCRYPTED)
                .build()
                .start();
    }

    /** Cassandra asks while it greets a client, on the thread of that client's port. */
    @Override
    public boolean requireAuthentication() {
        return Thread.currentThread().getName().startsWith(THREADS);
    }
}

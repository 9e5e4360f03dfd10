package dev.ladle.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Passes connections on to a test database, until it stops moving bytes and leaves their sockets open. */
public final class FreezingRelay implements AutoCloseable {
    /** What stops, once the trigger has been passed on. */
    public enum Outage {
        /** As when a firewall forgets a connection. */
        ONE_CONNECTION,
        /** As when the server's machine hangs: new connections get no answer either. */
        ALL_SILENT,
        /** The open connections hang, and new ones are refused. */
        ALL_REFUSED
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicBoolean triggered = new AtomicBoolean();
    private final URI server;
    private final Outage outage;
    private final Predicate<String> trigger;

    /** The trigger sees the bytes of both directions as they pass. */
    public FreezingRelay(String jdbcUrl, Outage outage, Predicate<String> trigger) throws IOException {
        server = URI.create(jdbcUrl.substring("jdbc:".length()));
        this.outage = outage;
        this.trigger = trigger;
        start(this::accept);
    }

    public static Predicate<String> afterBytes(long count) {
        AtomicLong passed = new AtomicLong();
        return bytes -> passed.addAndGet(bytes.length()) > count;
    }

    public static Predicate<String> afterText(String text) {
        return bytes -> bytes.contains(text);
    }

    public String url() {
        return "jdbc:" + server.getScheme() + "://127.0.0.1:" + listener.getLocalPort() + server.getPath();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            sockets.add(client);
            Socket upstream = new Socket(server.getHost(), server.getPort());
            sockets.add(upstream);
            AtomicBoolean frozen = new AtomicBoolean();
            start(() -> pass(client, upstream, frozen));
            start(() -> pass(upstream, client, frozen));
        }
    }

    private Void pass(Socket from, Socket to, AtomicBoolean frozen) throws IOException {
        to.setTcpNoDelay(true);
        InputStream in = from.getInputStream();
        byte[] buffer = new byte[65_536];
        while (true) {
            int length = in.read(buffer);
            if (frozen.get() || (triggered.get() && outage != Outage.ONE_CONNECTION)) {
                return null;
            }
            if (length < 0) {
                to.shutdownOutput();
                return null;
            }
            if (trigger.test(new String(buffer, 0, length, ISO_8859_1)) && triggered.compareAndSet(false, true)) {
                frozen.set(true);
                if (outage == Outage.ALL_REFUSED) {
                    listener.close();
                }
            }
            to.getOutputStream().write(buffer, 0, length);
        }
    }

    /** A thread ends when its socket fails or is closed. */
    private static void start(Callable<Void> work) {
        Thread thread = new Thread(new FutureTask<>(work), "freezing-relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}

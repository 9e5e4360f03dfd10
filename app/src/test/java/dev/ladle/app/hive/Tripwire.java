package dev.ladle.app.hive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Optional;

/** Passes connections on to the test's HiveServer2, and can hold back the first statement that holds certain words. */
final class Tripwire implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final String url;
    private final URI server;
    private volatile Optional<String> awaited = Optional.empty();
    private volatile boolean tripped;

    Tripwire(String hiveUrl) throws IOException {
        server = URI.create(hiveUrl.substring("jdbc:".length()));
        url = hiveUrl.replace(":" + server.getPort() + "/", ":" + listener.getLocalPort() + "/");
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket hive = new Socket(server.getHost(), server.getPort());
                inBackground(() -> pass(client, hive));
                inBackground(() -> pass(hive, client));
            }
        });
    }

    String url() {
        return url;
    }

    void holdBack(String words) {
        awaited = Optional.of(words);
    }

    boolean tripped() {
        return tripped;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void pass(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[64 * 1024];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                if (awaited.filter(new String(buffer, 0, length, ISO_8859_1)::contains)
                        .isPresent()) {
                    awaited = Optional.empty();
                    tripped = true;
                    in.readAllBytes();
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private static void inBackground(Traffic traffic) {
        Thread thread = new Thread(() -> {
            try {
                traffic.run();
            } catch (IOException closed) {
                // One side has gone, which ends this direction too.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private interface Traffic {
        void run() throws IOException;
    }
}

package dev.ladle.hive.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/** Passes connections on to Hive one after another, and breaks the first when the client sends a given word. */
public final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final URI hive;

    public Relay(String hiveUrl, String word) throws IOException {
        hive = URI.create(hiveUrl.substring("jdbc:".length()));
        start(() -> {
            passOn(sent -> sent.contains(word));
            while (!door.isClosed()) {
                passOn(sent -> false);
            }
            return 0;
        });
    }

    public String url() {
        return "jdbc:hive2://127.0.0.1:" + door.getLocalPort() + hive.getPath();
    }

    private void passOn(Predicate<String> breaks) throws IOException {
        try (Socket client = door.accept();
                Socket server = new Socket(hive.getHost(), hive.getPort())) {
            start(() -> server.getInputStream().transferTo(client.getOutputStream()));
            byte[] buffer = new byte[65_536];
            int length = client.getInputStream().read(buffer);
            while (length > 0 && !breaks.test(new String(buffer, 0, length, ISO_8859_1))) {
                server.getOutputStream().write(buffer, 0, length);
                length = client.getInputStream().read(buffer);
            }
        }
    }

    private static void start(Callable<Number> work) {
        new Thread(new FutureTask<>(work)).start();
    }

    @Override
    public void close() throws IOException {
        door.close();
    }
}

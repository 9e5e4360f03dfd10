package dev.ladle.hive.action;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Passes one connection on to Hive, and breaks it when the client sends a given word. */
final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    Relay(URI hive, String word) throws IOException {
        start(() -> {
            try (Socket client = door.accept();
                    Socket server = new Socket(hive.getHost(), hive.getPort())) {
                start(() -> server.getInputStream().transferTo(client.getOutputStream()));
                byte[] buffer = new byte[65_536];
                int length = client.getInputStream().read(buffer);
                while (length > 0 && !new String(buffer, 0, length, ISO_8859_1).contains(word)) {
                    server.getOutputStream().write(buffer, 0, length);
                    length = client.getInputStream().read(buffer);
                }
                return length;
            }
        });
    }

    String url() {
        return "jdbc:hive2://127.0.0.1:" + door.getLocalPort() + "/default";
    }

    private static void start(Callable<Number> work) {
        new Thread(new FutureTask<>(work)).start();
    }

    @Override
    public void close() throws IOException {
        door.close();
    }
}

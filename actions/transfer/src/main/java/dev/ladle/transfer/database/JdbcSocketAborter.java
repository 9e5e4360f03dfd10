package dev.ladle.transfer.database;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLSocket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Breaks a connection under a call that waits for a dead peer.
 *
 * <p>JDBC's {@code abort} is meant for this, but is not enough. MariaDB's first reads from the socket, H2's does nothing,
 * and closing a TLS socket waits for the thread that is writing to it. So the socket is looked for among the fields of
 * the driver's connection, and closed directly.
 */
final class JdbcSocketAborter {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcSocketAborter.class);
    private static final int DEEPEST = 5;

    private JdbcSocketAborter() {}

    static void abort(Connection connection) {
        for (Socket socket : nearest(connection)) {
            try (socket) {
                // Without a time to linger, closing waits neither for a writer nor for the peer.
                socket.setSoLinger(true, 0);
            } catch (IOException e) {
                LOG.debug("While closing a driver's socket: {}", e.toString());
            }
        }
        try {
            connection.abort(Runnable::run);
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            LOG.debug("The driver cannot abort its connection: {}", e.getClass().getName());
        }
    }

    /** Only the nearest sockets are surely this connection's. Plain ones come first, since TLS may lie on top of them. */
    private static List<Socket> nearest(Connection connection) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> level = List.of(connection);
        for (int depth = 0; depth < DEEPEST; depth++) {
            level = level.stream()
                    .flatMap(holder -> held(holder).stream())
                    .filter(Objects::nonNull)
                    .filter(seen::add)
                    .toList();
            List<Socket> sockets = level.stream()
                    .map(found -> found instanceof SocketChannel channel ? channel.socket() : found)
                    .filter(Socket.class::isInstance)
                    .map(Socket.class::cast)
                    .sorted(Comparator.comparing(SSLSocket.class::isInstance))
                    .toList();
            if (!sockets.isEmpty()) {
                return sockets;
            }
        }
        return List.of();
    }

    /** The search enters no map, thread or class loader, through which it could reach what connections share. */
    private static List<Object> held(Object holder) {
        if (holder instanceof ArrayList<?> list) {
            return Arrays.asList(list.toArray());
        }
        List<Object> values = new ArrayList<>();
        if (holder instanceof ClassLoader || holder instanceof Thread) {
            return values;
        }
        try {
            for (Class<?> type = holder.getClass();
                    type != null && !type.getName().startsWith("java.");
                    type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                        values.add(field.get(holder));
                    }
                }
            }
        } catch (IllegalAccessException | LinkageError e) {
            // A field's type may belong to an optional library of the driver.
            LOG.debug("Cannot look into {}: {}", holder.getClass().getName(), e.toString());
        }
        return values;
    }
}

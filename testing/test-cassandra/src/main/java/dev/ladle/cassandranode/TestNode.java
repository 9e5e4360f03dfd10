package dev.ladle.cassandranode;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.cassandra.auth.AuthenticatedUser;
import org.apache.cassandra.auth.IRoleManager.Option;
import org.apache.cassandra.auth.RoleOptions;
import org.apache.cassandra.auth.RoleResource;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.service.CassandraDaemon;

/** Starts Cassandra. The arguments are the port for TLS and a file to create once clients can connect. */
public final class TestNode {
    /** Nothing here has to outlive the process, and a single node has no one to wait for. */
    private static final Map<String, String> QUICK = Map.of(
            "cassandra-foreground", "yes",
            "cassandra.skip_wait_for_gossip_to_settle", "0",
            "cassandra.ring_delay_ms", "0",
            "cassandra.superuser_setup_delay_ms", "0",
            "cassandra.auth_bcrypt_gensalt_log2_rounds", "4",
            "cassandra.test.flush_local_schema_changes", "false",
            "cassandra.unsafesystem", "true",
            "cassandra.skip_sync", "true");

    private TestNode() {}

    public static void main(String[] arguments) throws IOException {
        QUICK.forEach(System::setProperty);
        CassandraDaemon.main(new String[0]);

        RoleOptions login = new RoleOptions();
        login.setOption(Option.LOGIN, true);
        login.setOption(Option.PASSWORD, Objects.requireNonNull(System.getenv("CASSANDRA_PASSWORD")));
        DatabaseDescriptor.getRoleManager()
                .createRole(AuthenticatedUser.SYSTEM_USER, RoleResource.role("ladle"), login);

        int port = Integer.parseInt(arguments[0]);
        GuardedPort.open(DatabaseDescriptor.getRpcAddress(), port);
        // The certificate does not name this address, so a client that checks must refuse it.
        GuardedPort.open(InetAddress.getByAddress(new byte[] {127, 0, 0, 2}), port);
        Files.createFile(Path.of(arguments[1]));
    }
}

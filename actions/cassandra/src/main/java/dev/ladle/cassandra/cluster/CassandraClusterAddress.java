package dev.ladle.cassandra.cluster;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How to reach a Cassandra cluster. It refers to no file, so it can travel to another machine.
 *
 * @param hosts the nodes to ask first; they must be in one data centre, which becomes the local one
 */
public record CassandraClusterAddress(
        List<String> hosts, int port, Optional<Login> login, Optional<CassandraTlsSettings> tls) {
    public static final String DEFAULT_HOST = "127.0.0.1";
    public static final int DEFAULT_PORT = 9042;

    /** A role and its password. */
    public record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    public CassandraClusterAddress {
        hosts = List.copyOf(hosts);
    }

    /** A cluster that wants neither a login nor TLS. */
    public static CassandraClusterAddress at(String host, int port) {
        return new CassandraClusterAddress(List.of(host), port, Optional.empty(), Optional.empty());
    }

    /** The hosts and the port, for messages. */
    public String address() {
        return hosts.stream().collect(Collectors.joining(",", "", ":" + port));
    }
}

package dev.ladle.cassandra.tools;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.cluster.ClusterAddress;
import dev.ladle.cassandra.cluster.TlsSettings;
import dev.ladle.cassandra.table.ColumnPairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.SqoopCommand;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.options.LocalPathResolver;
import dev.ladle.sqoop.options.PasswordResolver;
import dev.ladle.sqoop.tools.ToolInvocation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flags that say how to reach a Cassandra table, and how its columns pair with SQL's. */
final class CassandraFlags {
    private static final int DEFAULT_PAGE_SIZE = 1000;
    private static final int LARGEST_PAGE_SIZE = 1_000_000;
    private static final int HIGHEST_PORT = 65_535;

    private final ToolInvocation call;
    private final SqoopCommand command;

    CassandraFlags(ToolInvocation call) {
        this.call = call;
        this.command = call.command();
    }

    String tableName() {
        return name(Flag.CASSANDRA_KEYSPACE) + "." + name(Flag.CASSANDRA_TABLE);
    }

    /** Reads or asks for the password, so call it once for a command. */
    TableAddress table() {
        List<String> hosts = command.list(Flag.CASSANDRA_HOST);
        for (String host : hosts) {
            if (host.matches("[^:]*:\\d+")) {
                throw new LadleException(Flag.CASSANDRA_HOST + " takes hosts without ports, not '" + host
                        + "'. Give the port with " + Flag.CASSANDRA_PORT);
            }
        }
        ClusterAddress cluster = new ClusterAddress(
                hosts.isEmpty() ? List.of(ClusterAddress.DEFAULT_HOST) : hosts,
                number(Flag.CASSANDRA_PORT, ClusterAddress.DEFAULT_PORT, HIGHEST_PORT),
                command.text(Flag.CASSANDRA_USERNAME)
                        .map(user -> new ClusterAddress.Login(
                                user, new PasswordResolver(call.workplace(), call.console()).ofCassandra(command))),
                tls());
        return new TableAddress(cluster, name(Flag.CASSANDRA_KEYSPACE), name(Flag.CASSANDRA_TABLE));
    }

    /** Any of these flags turns TLS on, so that a forgotten one does not send the password in clear. */
    private Optional<TlsSettings> tls() {
        if (Stream.of(
                        Flag.CASSANDRA_ENABLE_SSL,
                        Flag.CASSANDRA_TRUSTSTORE_LOCATION,
                        Flag.CASSANDRA_TRUSTSTORE_CIPHERS,
                        Flag.CASSANDRA_SSL_PROTOCOL)
                .noneMatch(command::has)) {
            return Optional.empty();
        }
        TlsSettings usual = TlsSettings.trusting(
                command.text(Flag.CASSANDRA_TRUSTSTORE_LOCATION)
                        .map(new LocalPathResolver(call.workplace())::forReading),
                command.text(Flag.CASSANDRA_TRUSTSTORE_PASSWORD));
        return Optional.of(new TlsSettings(
                usual.trusted(),
                command.text(Flag.CASSANDRA_SSL_PROTOCOL).map(String::strip).orElse(usual.protocol()),
                command.list(Flag.CASSANDRA_TRUSTSTORE_CIPHERS)));
    }

    /**
     * The mapping, and then under their own names the chosen columns that it does not mention. Empty for all columns.
     *
     * @param side the names in a pairing that columns are chosen by
     */
    List<ColumnPairing> mapping(List<String> chosen, Function<ColumnPairing, List<String>> side) {
        List<ColumnPairing> mapping = new ArrayList<>(command.text(Flag.CASSANDRA_COLUMN_MAPPING)
                .or(() -> command.text(Flag.CQL_COLUMN_MAPPING))
                .map(ColumnPairing::parseAll)
                .orElse(List.of()));
        List<String> mentioned =
                mapping.stream().map(side).flatMap(List::stream).toList();
        chosen.stream()
                .filter(name -> mentioned.stream().noneMatch(name::equalsIgnoreCase))
                .map(ColumnPairing::byName)
                .forEach(mapping::add);
        return mapping;
    }

    DefaultConsistencyLevel consistency() {
        String given = command.text(Flag.CASSANDRA_CONSISTENCY_LEVEL).orElse("LOCAL_ONE");
        List<DefaultConsistencyLevel> possible = Arrays.stream(DefaultConsistencyLevel.values())
                .filter(level -> !level.isSerial())
                .filter(level -> level != DefaultConsistencyLevel.ANY || command.tool() == Tool.CQL_IMPORT)
                .toList();
        return possible.stream()
                .filter(level -> level.name().equalsIgnoreCase(given.strip()))
                .findFirst()
                .orElseThrow(() -> new LadleException(Flag.CASSANDRA_CONSISTENCY_LEVEL + " takes one of "
                        + possible.stream().map(Enum::name).collect(Collectors.joining(", ")) + ", not '" + given
                        + "'"));
    }

    int pageSize() {
        return number(Flag.CASSANDRA_PAGE_SIZE, DEFAULT_PAGE_SIZE, LARGEST_PAGE_SIZE);
    }

    private int number(Flag flag, int usual, int highest) {
        long number = command.number(flag).orElse(usual);
        if (number < 1 || number > highest) {
            throw new LadleException(flag + " takes a number from 1 to " + highest + ", not " + number);
        }
        return (int) number;
    }

    private String name(Flag flag) {
        String name = command.required(flag).strip();
        if (!name.matches("\\w+")) {
            throw new LadleException(flag + " takes one name of letters, digits and underscores, not '" + name + "'");
        }
        return name;
    }
}

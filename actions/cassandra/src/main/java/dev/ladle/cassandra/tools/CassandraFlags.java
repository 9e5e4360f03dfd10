package dev.ladle.cassandra.tools;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.cluster.Cluster;
import dev.ladle.cassandra.cluster.Tls;
import dev.ladle.cassandra.table.Pairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.options.LocalFiles;
import dev.ladle.sqoop.options.Passwords;
import dev.ladle.sqoop.tools.Call;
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

    private final Call call;
    private final Command command;

    CassandraFlags(Call call) {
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
        Cluster cluster = new Cluster(
                hosts.isEmpty() ? List.of(Cluster.DEFAULT_HOST) : hosts,
                number(Flag.CASSANDRA_PORT, Cluster.DEFAULT_PORT, HIGHEST_PORT),
                command.text(Flag.CASSANDRA_USERNAME)
                        .map(user -> new Cluster.Login(
                                user, new Passwords(call.workplace(), call.console()).ofCassandra(command))),
                tls());
        return new TableAddress(cluster, name(Flag.CASSANDRA_KEYSPACE), name(Flag.CASSANDRA_TABLE));
    }

    /** Any of these flags turns TLS on, so that a forgotten one does not send the password in clear. */
    private Optional<Tls> tls() {
        if (Stream.of(
                        Flag.CASSANDRA_ENABLE_SSL,
                        Flag.CASSANDRA_TRUSTSTORE_LOCATION,
                        Flag.CASSANDRA_TRUSTSTORE_CIPHERS,
                        Flag.CASSANDRA_SSL_PROTOCOL)
                .noneMatch(command::has)) {
            return Optional.empty();
        }
        Tls usual = Tls.trusting(
                command.text(Flag.CASSANDRA_TRUSTSTORE_LOCATION).map(new LocalFiles(call.workplace())::forReading),
                command.text(Flag.CASSANDRA_TRUSTSTORE_PASSWORD));
        return Optional.of(new Tls(
                usual.trusted(),
                command.text(Flag.CASSANDRA_SSL_PROTOCOL).map(String::strip).orElse(usual.protocol()),
                command.list(Flag.CASSANDRA_TRUSTSTORE_CIPHERS)));
    }

    /**
     * The mapping, and then under their own names the chosen columns that it does not mention. Empty for all columns.
     *
     * @param side the names in a pairing that columns are chosen by
     */
    List<Pairing> mapping(List<String> chosen, Function<Pairing, List<String>> side) {
        List<Pairing> mapping = new ArrayList<>(command.text(Flag.CASSANDRA_COLUMN_MAPPING)
                .or(() -> command.text(Flag.CQL_COLUMN_MAPPING))
                .map(Pairing::parseAll)
                .orElse(List.of()));
        List<String> mentioned =
                mapping.stream().map(side).flatMap(List::stream).toList();
        chosen.stream()
                .filter(name -> mentioned.stream().noneMatch(name::equalsIgnoreCase))
                .map(Pairing::byName)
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

package dev.ladle.cassandra.connector;

import static dev.ladle.connector.FlagValueType.CLASS;
import static dev.ladle.connector.FlagValueType.LIST;
import static dev.ladle.connector.FlagValueType.NAME;
import static dev.ladle.connector.FlagValueType.NONE;
import static dev.ladle.connector.FlagValueType.NUMBER;
import static dev.ladle.connector.FlagValueType.PATH;
import static dev.ladle.connector.FlagValueType.SECRET;
import static dev.ladle.connector.FlagValueType.TEXT;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.cluster.CassandraClusterAddress;
import dev.ladle.cassandra.cluster.CassandraTlsSettings;
import dev.ladle.cassandra.table.CqlTableAddress;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flags that say how to reach a Cassandra table, and how its columns pair with SQL's. */
final class CassandraFlags {
    private static final String EXAMPLE =
            Tool.LOGIN + " --table orders --cassandra-keyspace shop --cassandra-table orders";

    static final Tool CQL_IMPORT =
            new Tool("cql-import", Tool.Kind.IMPORTS, "Copy a table or a query's result into Cassandra", EXAMPLE);
    static final Tool CQL_EXPORT =
            new Tool("cql-export", Tool.Kind.EXPORTS, "Load a Cassandra table into a table, all or nothing", EXAMPLE);

    private static final FlagGroup CASSANDRA = FlagGroup.of("Cassandra", CQL_IMPORT, CQL_EXPORT);
    private static final FlagGroup IGNORED =
            new FlagGroup("Cassandra, accepted and ignored", FlagGroup.Support.IGNORED, CASSANDRA.tools());
    private static final FlagGroup KERBEROS = FlagGroup.refused("Cassandra with Kerberos", CQL_IMPORT, CQL_EXPORT);
    private static final FlagGroup THRIFT = FlagGroup.refused("Cassandra over Thrift", Tool.IMPORT, CQL_IMPORT);

    static final Flag CASSANDRA_KEYSPACE = CASSANDRA.flag("cassandra-keyspace", NAME, "The keyspace, which must exist");
    static final Flag CASSANDRA_TABLE = CASSANDRA.flag("cassandra-table", NAME, "The table, which must exist");
    static final Flag CASSANDRA_COLUMN_MAPPING =
            CASSANDRA.flag("cassandra-column-mapping", LIST, "Pairs such as id:order_id,tags:[a,b] (default: by name)");
    static final Flag CQL_COLUMN_MAPPING = CASSANDRA
            .flag("cql-column-mapping", LIST, "Another name for --cassandra-column-mapping")
            .insteadOf(CASSANDRA_COLUMN_MAPPING);
    static final Flag CASSANDRA_OVERWRITE_DUPLICATES = CASSANDRA.flag(
            "cassandra-overwrite-duplicates", NONE, "Of rows with one key, keep the last (Ladle only)", CQL_IMPORT);
    static final Flag CASSANDRA_SELECT_COLUMNS =
            CASSANDRA.flag("cassandra-select-columns", LIST, "The columns to read (default: all)", CQL_EXPORT);
    static final Flag CASSANDRA_WHERE_CLAUSE = CASSANDRA.flag(
            "cassandra-where-clause", TEXT, "Take only the rows that meet this CQL condition", CQL_EXPORT);
    static final Flag CASSANDRA_PAGE_SIZE = CASSANDRA.flag(
            "cassandra-page-size", NUMBER, "Rows to fetch in one round trip (default: 1000)", CQL_EXPORT);
    static final Flag CASSANDRA_CONSISTENCY_LEVEL =
            CASSANDRA.flag("cassandra-consistency-level", NAME, "How many replicas must answer (default: LOCAL_ONE)");
    static final Flag CASSANDRA_HOST =
            CASSANDRA.flag("cassandra-host", LIST, "Nodes of one data centre (default: 127.0.0.1)");
    static final Flag CASSANDRA_PORT = CASSANDRA.flag("cassandra-port", NUMBER, "Their port for CQL (default: 9042)");
    static final Flag CASSANDRA_USERNAME = CASSANDRA.flag("cassandra-username", NAME, "The role to log in as");
    static final Flag CASSANDRA_PASSWORD =
            CASSANDRA.flag("cassandra-password", SECRET, "Its password; without one, Ladle asks on the terminal");
    static final Flag CASSANDRA_PASSWORD_FILE = CASSANDRA
            .flag("cassandra-password-file", PATH, "A file, local or on HDFS, that holds the password (Ladle only)")
            .insteadOf(CASSANDRA_PASSWORD);
    static final Flag CASSANDRA_ENABLE_SSL =
            CASSANDRA.flag("cassandra-enable-ssl", NONE, "Use TLS; each of the next four flags implies it");
    static final Flag CASSANDRA_TRUSTSTORE_LOCATION = CASSANDRA.flag(
            "cassandra-truststore-location", PATH, "A local JKS or PKCS12 file (default: what the JVM trusts)");
    static final Flag CASSANDRA_TRUSTSTORE_PASSWORD =
            CASSANDRA.flag("cassandra-truststore-password", SECRET, "That file's password");
    static final Flag CASSANDRA_TRUSTSTORE_CIPHERS =
            CASSANDRA.flag("cassandra-truststore-ciphers", LIST, "The cipher suites to offer (default: the JVM's)");
    static final Flag CASSANDRA_SSL_PROTOCOL =
            CASSANDRA.flag("cassandra-ssl-protocol", NAME, "The newest protocol to offer, such as TLSv1.2");

    /** The flags that no code reads. */
    static final List<Flag> UNUSED = List.of(
            IGNORED.flag("cassandra-partitioner", CLASS, "The cluster says which it has"),
            IGNORED.flag("cassandra-truststore-type", NAME, "The file says which it is"),
            IGNORED.flag("cassandra-truststore-algo", NAME, "Certificates are checked as the JVM does"),
            KERBEROS.flag("cassandra-enable-kerberos", NONE, ""),
            KERBEROS.flag("cassandra-kerberos-config-path", PATH, ""),
            KERBEROS.flag("cassandra-kerberos-service-principal", NAME, ""),
            THRIFT.flag("cassandra-column-family", NAME, ""),
            THRIFT.flag("cassandra-row-key", NAME, ""),
            THRIFT.flag("cassandra-thrift-host", LIST, ""),
            THRIFT.flag("cassandra-create-schema", NONE, ""));

    private static final int DEFAULT_PAGE_SIZE = 1000;
    private static final int LARGEST_PAGE_SIZE = 1_000_000;
    private static final int HIGHEST_PORT = 65_535;

    /** Each reader keeps a page in memory. */
    private static final int MOST_READERS = 64;

    private final CommandContext call;
    private final SqoopCommand command;

    CassandraFlags(CommandContext call) {
        this.call = call;
        this.command = call.command();
    }

    String tableName() {
        return name(CASSANDRA_KEYSPACE) + "." + name(CASSANDRA_TABLE);
    }

    /** Reads or asks for the password, so call it once for a command. */
    CqlTableAddress table() {
        List<String> hosts = command.list(CASSANDRA_HOST);
        for (String host : hosts) {
            if (host.matches("[^:]*:\\d+")) {
                throw new LadleException(CASSANDRA_HOST + " takes hosts without ports, not '" + host
                        + "'. Give the port with " + CASSANDRA_PORT);
            }
        }
        CassandraClusterAddress cluster = new CassandraClusterAddress(
                hosts.isEmpty() ? List.of(CassandraClusterAddress.DEFAULT_HOST) : hosts,
                number(CASSANDRA_PORT, CassandraClusterAddress.DEFAULT_PORT, HIGHEST_PORT),
                command.text(CASSANDRA_USERNAME).map(user -> new CassandraClusterAddress.Login(user, password())),
                tls());
        return new CqlTableAddress(cluster, name(CASSANDRA_KEYSPACE), name(CASSANDRA_TABLE));
    }

    /** For a command that names a user. */
    String password() {
        return command.text(CASSANDRA_PASSWORD)
                .or(() -> command.text(CASSANDRA_PASSWORD_FILE).map(call::readPassword))
                .or(() -> call.askPassword("Cassandra password: "))
                .orElseThrow(() -> new LadleException(CASSANDRA_USERNAME + " comes without a password, and there is"
                        + " no terminal to ask on. Add " + CASSANDRA_PASSWORD_FILE + " FILE"));
    }

    /** Any of these flags turns TLS on, so that a forgotten one does not send the password in clear. */
    private Optional<CassandraTlsSettings> tls() {
        if (Stream.of(
                        CASSANDRA_ENABLE_SSL,
                        CASSANDRA_TRUSTSTORE_LOCATION,
                        CASSANDRA_TRUSTSTORE_PASSWORD,
                        CASSANDRA_TRUSTSTORE_CIPHERS,
                        CASSANDRA_SSL_PROTOCOL)
                .noneMatch(command::has)) {
            return Optional.empty();
        }
        CassandraTlsSettings usual = CassandraTlsSettings.trusting(
                command.text(CASSANDRA_TRUSTSTORE_LOCATION).map(call::localFile),
                command.text(CASSANDRA_TRUSTSTORE_PASSWORD));
        return Optional.of(new CassandraTlsSettings(
                usual.trusted(),
                command.text(CASSANDRA_SSL_PROTOCOL).map(String::strip).orElse(usual.protocol()),
                command.list(CASSANDRA_TRUSTSTORE_CIPHERS)));
    }

    /**
     * The mapping, and then under their own names the chosen columns that it does not mention. Empty for all columns.
     *
     * @param side the names in a pairing that columns are chosen by
     */
    List<CqlToSqlColumnMapping> mapping(List<String> chosen, Function<CqlToSqlColumnMapping, List<String>> side) {
        List<CqlToSqlColumnMapping> mapping = new ArrayList<>(command.text(CASSANDRA_COLUMN_MAPPING)
                .or(() -> command.text(CQL_COLUMN_MAPPING))
                .map(CqlToSqlColumnMapping::parseAll)
                .orElse(List.of()));
        List<String> mentioned =
                mapping.stream().map(side).flatMap(List::stream).toList();
        chosen.stream()
                .filter(name -> mentioned.stream().noneMatch(name::equalsIgnoreCase))
                .map(CqlToSqlColumnMapping::byName)
                .forEach(mapping::add);
        return mapping;
    }

    DefaultConsistencyLevel consistency() {
        String given = command.text(CASSANDRA_CONSISTENCY_LEVEL).orElse("LOCAL_ONE");
        List<DefaultConsistencyLevel> possible = Arrays.stream(DefaultConsistencyLevel.values())
                .filter(level -> !level.isSerial())
                .filter(level -> level != DefaultConsistencyLevel.ANY || command.runs(CQL_IMPORT))
                .toList();
        return possible.stream()
                .filter(level -> level.name().equalsIgnoreCase(given.strip()))
                .findFirst()
                .orElseThrow(() -> new LadleException(CASSANDRA_CONSISTENCY_LEVEL + " takes one of "
                        + possible.stream().map(Enum::name).collect(Collectors.joining(", ")) + ", not '" + given
                        + "'"));
    }

    int pageSize() {
        return number(CASSANDRA_PAGE_SIZE, DEFAULT_PAGE_SIZE, LARGEST_PAGE_SIZE);
    }

    int readers() {
        if (command.mappers() > MOST_READERS) {
            call.workplace()
                    .monitor()
                    .warn("An export reads at most " + MOST_READERS + " token ranges at once, not the "
                            + command.mappers() + " that " + Flag.NUM_MAPPERS + " asks for");
        }
        return Math.min(command.mappers(), MOST_READERS);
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

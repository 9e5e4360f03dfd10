package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.CommandContext;
import dev.ladle.connector.ExportRequest;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.files.SandboxPermission;
import dev.ladle.transfer.database.ColumnNameMatcher;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code cql-import} and {@code cql-export}. */
public final class CassandraConnector implements TransferConnector {
    @Override
    public List<Flag> flags() {
        return Stream.concat(Flag.constantsOf(CassandraFlags.class).stream(), CassandraFlags.UNUSED.stream())
                .toList();
    }

    @Override
    public List<Tool> tools() {
        return List.of(CassandraFlags.CQL_IMPORT, CassandraFlags.CQL_EXPORT);
    }

    @Override
    public boolean handles(SqoopCommand command) {
        return tools().contains(command.tool());
    }

    @Override
    public void check(CommandCheck check) {
        if (handles(check.command())) {
            check.atLeastOne(CassandraFlags.CASSANDRA_KEYSPACE);
            check.atLeastOne(CassandraFlags.CASSANDRA_TABLE);
        }
    }

    /** Only with one reader is there a last row among those that share a key. */
    @Override
    public SqoopCommand withImpliedFlags(SqoopCommand command) {
        return command.has(CassandraFlags.CASSANDRA_OVERWRITE_DUPLICATES)
                ? command.with(Flag.NUM_MAPPERS, "1")
                : command;
    }

    @Override
    public SqoopCommand withPasswords(CommandContext context) {
        SqoopCommand command = context.command();
        if (!command.has(CassandraFlags.CASSANDRA_USERNAME)) {
            return command;
        }
        // A password file is read too, so that a wrong one is found now and not on the first night.
        String password = new CassandraFlags(context).password();
        return command.has(CassandraFlags.CASSANDRA_PASSWORD_FILE)
                ? command
                : command.with(CassandraFlags.CASSANDRA_PASSWORD, password);
    }

    /** A row that is written twice replaces itself. */
    @Override
    public Optional<String> sharedDestination(SqoopCommand one, SqoopCommand other) {
        return Optional.empty();
    }

    @Override
    public TableImporter importer(CommandContext context) {
        SqoopCommand command = context.command();
        CassandraFlags flags = new CassandraFlags(context);
        List<CqlToSqlColumnMapping> mapping =
                flags.mapping(command.list(Flag.COLUMNS), CqlToSqlColumnMapping::sqlColumns);
        DefaultConsistencyLevel consistency = flags.consistency();
        context.workplace()
                .requireAllowed(SandboxPermission.DATABASE, "write to the Cassandra table " + flags.tableName());
        boolean overwrites = command.has(CassandraFlags.CASSANDRA_OVERWRITE_DUPLICATES);
        return request -> request.withColumns(sqlColumns(mapping).distinct().toList())
                .writeTo(CassandraDestination.of(flags.table(), mapping, consistency, overwrites));
    }

    @Override
    public ExportRequest.Input exportInput(ExportRequest request) {
        SqoopCommand command = request.context().command();
        CassandraFlags flags = new CassandraFlags(request.context());
        List<CqlToSqlColumnMapping> mapping =
                flags.mapping(command.list(CassandraFlags.CASSANDRA_SELECT_COLUMNS), pairing -> List.of(pairing.cql()));
        CassandraSource.ScanOptions scan = new CassandraSource.ScanOptions(
                command.filled(CassandraFlags.CASSANDRA_WHERE_CLAUSE),
                flags.consistency(),
                flags.pageSize(),
                flags.readers());
        CassandraSource source = CassandraSource.of(flags.table(), mapping, scan);
        List<String> columns = sqlColumns(source.mapping()).toList();
        command.list(Flag.UPDATE_KEY).forEach(new ColumnNameMatcher("what is exported", columns)::indexOf);
        return new ExportRequest.Input(source, request.target().withColumns(columns));
    }

    private static Stream<String> sqlColumns(List<CqlToSqlColumnMapping> mapping) {
        return mapping.stream().flatMap(pairing -> pairing.sqlColumns().stream());
    }
}

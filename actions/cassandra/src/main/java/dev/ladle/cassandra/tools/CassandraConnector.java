package dev.ladle.cassandra.tools;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.exporting.CassandraSource;
import dev.ladle.cassandra.exporting.CqlScanOptions;
import dev.ladle.cassandra.importing.CassandraDestination;
import dev.ladle.cassandra.table.ColumnPairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.sqoop.arguments.CommandRules;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.sqoop.tools.Connector;
import dev.ladle.sqoop.tools.ExportTool;
import dev.ladle.sqoop.tools.TimeZoneCheck;
import dev.ladle.sqoop.tools.ToolInvocation;
import dev.ladle.sqoop.tools.ToolResults;
import dev.ladle.transfer.database.ColumnNames;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.sqlsource.SqlSourceSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code cql-import} and {@code cql-export}. */
public final class CassandraConnector implements Connector {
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
    public ActionResult run(ToolInvocation call) throws IOException {
        return call.command().runs(CassandraFlags.CQL_IMPORT) ? runImport(call) : runExport(call);
    }

    private static ActionResult runImport(ToolInvocation call) {
        SqoopCommand command = call.command();
        CassandraFlags flags = new CassandraFlags(call);
        List<ColumnPairing> mapping = flags.mapping(command.list(Flag.COLUMNS), ColumnPairing::sqlColumns);
        DefaultConsistencyLevel consistency = flags.consistency();
        call.workplace().requireLive("write to the Cassandra table " + flags.tableName());

        boolean overwrites = command.has(CassandraFlags.CASSANDRA_OVERWRITE_DUPLICATES);

        List<String> columns = sqlColumns(mapping).distinct().toList();
        SqlSourceSpec plan = new SqlSourceSpec(
                call.connection(),
                TableFlags.source(command.with(Flag.COLUMNS, String.join(",", columns))),
                ImportFlags.incremental(command, call.tracking()),
                call.zones().files(),
                false);
        Destination table = CassandraDestination.of(flags.table(), mapping, consistency, overwrites);
        new TimeZoneCheck(call).beforeImport(plan.connection(), plan.rows(), Optional.empty());
        TransferResult result = call.transfers().run(call.transfers().source(plan), table, call.prepare());
        // Scripts take their row counts from these words of Sqoop's.
        call.workplace().monitor().info("Retrieved " + result.rows() + " records.");
        return ToolResults.ofImport(call, result);
    }

    private static ActionResult runExport(ToolInvocation call) throws IOException {
        SqoopCommand command = call.command();
        CassandraFlags flags = new CassandraFlags(call);
        List<ColumnPairing> mapping =
                flags.mapping(command.list(CassandraFlags.CASSANDRA_SELECT_COLUMNS), pairing -> List.of(pairing.cql()));
        CqlScanOptions scan = new CqlScanOptions(
                command.filled(CassandraFlags.CASSANDRA_WHERE_CLAUSE),
                flags.consistency(),
                flags.pageSize(),
                CommandRules.mappers(command));
        TableAddress table = flags.table();
        CassandraSource supply = CassandraSource.of(table, mapping, scan);
        List<String> columns = sqlColumns(supply.mapping()).toList();
        command.list(Flag.UPDATE_KEY).forEach(new ColumnNames("what is exported", columns)::indexOf);
        return new ExportTool(call)
                .run(supply, call.connection(), TableFlags.target(command).withColumns(columns));
    }

    private static Stream<String> sqlColumns(List<ColumnPairing> mapping) {
        return mapping.stream().flatMap(pairing -> pairing.sqlColumns().stream());
    }
}

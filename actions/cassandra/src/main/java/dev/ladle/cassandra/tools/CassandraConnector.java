package dev.ladle.cassandra.tools;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.exporting.Scan;
import dev.ladle.cassandra.exporting.TableSupply;
import dev.ladle.cassandra.importing.TableSink;
import dev.ladle.cassandra.table.Pairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.Rules;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.sqoop.tools.Call;
import dev.ladle.sqoop.tools.Connector;
import dev.ladle.sqoop.tools.ExportTool;
import dev.ladle.sqoop.tools.Results;
import dev.ladle.sqoop.tools.Store;
import dev.ladle.sqoop.tools.ZoneCheck;
import dev.ladle.transfer.database.ColumnNames;
import dev.ladle.transfer.importing.ImportResult;
import dev.ladle.transfer.importing.SinkPlan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code cql-import} and {@code cql-export}. */
public final class CassandraConnector implements Connector {
    @Override
    public Store store() {
        return Store.CASSANDRA;
    }

    @Override
    public ActionResult run(Call call) throws IOException {
        return call.command().tool() == Tool.CQL_IMPORT ? runImport(call) : runExport(call);
    }

    private static ActionResult runImport(Call call) {
        Command command = call.command();
        CassandraFlags flags = new CassandraFlags(call);
        List<Pairing> mapping = flags.mapping(command.list(Flag.COLUMNS), Pairing::sqlColumns);
        DefaultConsistencyLevel consistency = flags.consistency();
        call.workplace().requireLive("write to the Cassandra table " + flags.tableName());

        boolean overwrites = command.has(Flag.CASSANDRA_OVERWRITE_DUPLICATES);
        // Only with one reader is there a last row among those that share a key.
        Command reading = overwrites ? command.with(Flag.NUM_MAPPERS, "1") : command;
        List<String> columns = sqlColumns(mapping).distinct().toList();
        SinkPlan plan = new SinkPlan(
                call.connection(),
                TableFlags.source(reading.with(Flag.COLUMNS, String.join(",", columns))),
                TableSink.of(flags.table(), mapping, consistency, overwrites),
                ImportFlags.incremental(command, call.tracking()),
                call.zones().files());
        new ZoneCheck(call).beforeImport(plan.connection(), plan.source(), Optional.empty());
        ImportResult result = call.transfers().runImport(plan, call.prepare());
        // Scripts take their row counts from these words of Sqoop's.
        call.workplace().monitor().info("Retrieved " + result.rows() + " records.");
        return Results.ofImport(call, result);
    }

    private static ActionResult runExport(Call call) throws IOException {
        Command command = call.command();
        CassandraFlags flags = new CassandraFlags(call);
        List<Pairing> mapping =
                flags.mapping(command.list(Flag.CASSANDRA_SELECT_COLUMNS), pairing -> List.of(pairing.cql()));
        Scan scan = new Scan(
                command.filled(Flag.CASSANDRA_WHERE_CLAUSE),
                flags.consistency(),
                flags.pageSize(),
                Rules.mappers(command));
        TableAddress table = flags.table();
        TableSupply supply = TableSupply.of(table, mapping, scan);
        List<String> columns = sqlColumns(supply.mapping()).toList();
        command.list(Flag.UPDATE_KEY).forEach(new ColumnNames("what is exported", columns)::indexOf);
        return new ExportTool(call).run(supply, TableFlags.target(command).withColumns(columns));
    }

    private static Stream<String> sqlColumns(List<Pairing> mapping) {
        return mapping.stream().flatMap(pairing -> pairing.sqlColumns().stream());
    }
}

package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationCommitHistory;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables of a database that are kept equal to a source's. Each commit writes all of them in one transaction, over one
 * session, so a reader sees all its changes or none.
 */
public final class MirrorDestination implements Destination {
    private final TransferEnvironment environment;
    private final ConnectionOptions connection;
    private final List<Table> tables;
    private final String name;
    private final TableLoadCommitResolver committer;

    /**
     * One table of the mirror.
     *
     * @param source the name that a scan gives to its schema
     * @param target as in SQL
     * @param rounds whether a number or a time with more digits than its column is rounded, and not refused
     */
    public record Table(String source, String target, boolean rounds, TableDestination.CopyOptions options) {}

    /**
     * The lease covers the schema's mirrors, since the tables may change from run to run.
     *
     * @param onlyTable names a mirror that never has another table. It shares its lease with copies to that table
     */
    public MirrorDestination(
            TransferEnvironment environment,
            ConnectionOptions connection,
            Optional<String> onlyTable,
            List<Table> tables) {
        this.environment = environment;
        this.connection = connection;
        this.tables = List.copyOf(tables);
        committer = new TableLoadCommitResolver(connection, environment.context());
        try (Database database = Database.connect(connection, environment.context())) {
            name = connection.address() + " "
                    + database.explained(
                            "Cannot open the target",
                            () -> onlyTable.isPresent()
                                    ? resolve(database, onlyTable.get())
                                    : database.dialect()
                                            .catalog()
                                            .qualified(
                                                    database,
                                                    new TableName(Optional.empty(), connection.schema(), "*")));
        }
    }

    /** The name, with its schema, of the table that a user means, which need not exist. */
    static TableName resolve(Database database, String typed) throws SQLException {
        return database.dialect()
                .catalog()
                .qualified(database, database.lookup().existingOrNewName(typed));
    }

    @Override
    public Traits traits() {
        return new Traits(
                name,
                Optional.empty(),
                Optional.of(List.of()),
                Set.of(Capability.ATOMIC, Capability.CHANGES, Capability.SEVERAL_TABLES));
    }

    @Override
    public Load begin(Request request) {
        committer.begun(request.commit());
        // Run after a later commit, such statements could drop a column that is in use again.
        for (CommitRecord left : request.lease().pending()) {
            List<TableAlteration.Remainder> remainders =
                    TableLoadCommitDetail.of(left).remainders();
            if (left.state() == CommitState.DONE && !remainders.isEmpty()) {
                throw new TransferException("Nothing more is copied until "
                        + remainders.get(0).table() + " has been altered to match commit " + left.id()
                        + ". Remove the cause that the warning above names, and run this again.");
            }
        }
        return new MirrorLoad(environment, connection, request, tables, committer);
    }

    @Override
    public Committer committer() {
        return committer;
    }

    @Override
    public DestinationCommitHistory history() {
        return new DestinationCommitHistory() {
            @Override
            public Set<Integer> lostTables(CommitRecord last, Source.Identity source) {
                try (Database database = Database.connect(connection, environment.context())) {
                    return database.explained(
                            "Cannot look at the target's tables", () -> lost(database, MirrorState.tablesAfter(last)));
                }
            }
        };
    }

    private Set<Integer> lost(Database database, Map<String, MirrorState.Entry> known) throws SQLException {
        StoredTables stored = new StoredTables(database);
        Set<Integer> lost = new TreeSet<>();
        for (int index = 0; index < tables.size(); index++) {
            MirrorState.Entry entry = known.get(tables.get(index).target());
            if (entry == null || entry.isLost(database, stored)) {
                lost.add(index);
            }
        }
        return lost;
    }
}

package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Alignment;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

/** Streams from MySQL, each connection in a snapshot. */
final class MySqlReading implements Reading {
    static final String START_SNAPSHOT = "START TRANSACTION WITH CONSISTENT SNAPSHOT";

    @Override
    public void begin(Database database, Optional<TableName> table) throws SQLException {
        boolean relaxed = database.options().relaxedIsolation();
        database.connection()
                .setTransactionIsolation(
                        relaxed ? Connection.TRANSACTION_READ_UNCOMMITTED : Connection.TRANSACTION_REPEATABLE_READ);
        // In this mode MySQL makes a zero date of 2024-03-00 as it passes through the subquery around a user's query.
        SqlMode.of(database).keepingText().without("NO_ZERO_IN_DATE").set(database);
        SessionSettings.lengthenTimeouts(database);
        database.execute(relaxed ? "START TRANSACTION" : START_SNAPSHOT);
    }

    @Override
    public Optional<Alignment> alignment(Database database, Optional<TableName> table) throws SQLException {
        return MySqlSnapshotAligner.of(database, table);
    }

    /** For a range of an index, the server looks at the index itself, so this needs no statistics. */
    @Override
    public OptionalLong estimate(Database database, Sql query) throws SQLException {
        // MySQL 9 answers with a tree of text unless it is asked for the table.
        try (PreparedStatement statement = database.prepare(query.within("EXPLAIN FORMAT=TRADITIONAL ", ""));
                ResultSet plan = statement.executeQuery()) {
            long rows = plan.next() ? plan.getLong("rows") : 0;
            // The plan of a join has a line for each table, and none for the result.
            return plan.next() ? OptionalLong.empty() : OptionalLong.of(rows);
        } catch (SQLException e) {
            // Explaining a view needs more rights than reading it, and some servers answer in another format.
            database.checkNotCancelled();
            return OptionalLong.empty();
        }
    }

    @Override
    public boolean readsPastWriters() {
        return true;
    }

    @Override
    public boolean drainsOnClose() {
        return true;
    }

    /** The server sends all rows without waiting. The size only says how many of them the driver holds. */
    @Override
    public OptionalInt fixedFetchSize(Database database) throws SQLException {
        return OptionalInt.of(MariaDbDriver.serves(database) ? 1 : Integer.MIN_VALUE);
    }

    @Override
    public Optional<RowCursor> bulk(
            Database database, List<ColumnType> types, List<String> names, Function<List<String>, Sql> query)
            throws SQLException {
        MySqlTypes own = new MySqlTypes(database.options());
        if (!PacketCursor.isAvailable(database) || !types.stream().allMatch(own::needsNoReader)) {
            return Optional.empty();
        }
        List<String> expressions = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            expressions.add(own.expression(types.get(index).column(), names.get(index)));
        }
        return Optional.of(new PacketCursor(database, types, query.apply(expressions)));
    }
}

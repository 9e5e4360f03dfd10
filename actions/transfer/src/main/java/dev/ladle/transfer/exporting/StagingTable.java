package dev.ladle.transfer.exporting;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.StoredOddities;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Takes the records through {@code --staging-table}, all within the export's transaction. */
final class StagingTable {
    private final Database database;
    private final Mapping mapping;
    private final Mapping.Staging stage;
    private final String name;
    private final boolean mayClear;

    StagingTable(Database database, Mapping mapping, boolean mayClear) throws SQLException {
        this.database = database;
        this.mapping = mapping;
        this.mayClear = mayClear;
        stage = mapping.staging().orElseThrow();
        name = database.sql(stage.table());
    }

    Tally load(Delivery delivery, Delivery.Undo undo) throws SQLException, IOException {
        empty();
        Tally staged = delivery.load(stage.table(), stage.types(), () -> {
            undo.run();
            database.execute("DELETE FROM " + name);
        });
        long moved = move();
        if (database.execute("DELETE FROM " + name) != staged.rows().inserted()
                || moved > staged.rows().inserted()) {
            throw new TransferException(
                    "Something else wrote to the staging table " + stage.table()
                            + " during the export. Give each export its own, or none: an export is all or nothing without one.");
        }
        return Tally.ofInserts(staged.records(), moved);
    }

    private long move() throws SQLException {
        Statements target = new Statements(database, mapping.table(), mapping.types(), List.of(), StoredOddities.NONE);
        String columns = new Statements(database, stage.table(), stage.types(), List.of(), StoredOddities.NONE).names();
        Writing.Inserting inserting = target.startInserting();
        try (inserting) {
            return database.execute(target.insertInto() + " SELECT " + columns + " FROM " + name);
        }
    }

    private void empty() throws SQLException {
        String count = "SELECT " + database.dialect().syntax().countRows() + " FROM " + name;
        long rows = Long.parseLong(database.strings(count).get(0));
        if (rows == 0) {
            return;
        }
        if (!mayClear) {
            throw new TransferException("The staging table " + stage.table() + " holds " + rows
                    + " rows. Empty it, or add --clear-staging-table.");
        }
        database.execute("DELETE FROM " + name);
    }
}

package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.LenientValues;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.load.RowCounts.LoadCounts;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Takes the records through a staging table, all within the export's transaction. */
final class StagingTable {
    private final Database database;
    private final ColumnMapping mapping;
    private final ColumnMapping.Staging stage;
    private final String name;
    private final boolean mayClear;

    StagingTable(Database database, ColumnMapping mapping, boolean mayClear) throws SQLException {
        this.database = database;
        this.mapping = mapping;
        this.mayClear = mayClear;
        stage = mapping.staging().orElseThrow();
        name = database.sql(stage.table());
    }

    LoadCounts load(TableLoader delivery, TableLoader.Undo undo) throws SQLException, IOException {
        empty();
        LoadCounts staged = delivery.load(stage.table(), stage.types(), () -> {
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
        return LoadCounts.ofInserts(staged.records(), moved);
    }

    private long move() throws SQLException {
        LoadStatements target =
                new LoadStatements(database, mapping.table(), mapping.types(), List.of(), LenientValues.NONE);
        String columns =
                new LoadStatements(database, stage.table(), stage.types(), List.of(), LenientValues.NONE).names();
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
                    + " rows. Empty it, or add " + TransferOption.CLEAR_STAGING_TABLE + ".");
        }
        database.execute("DELETE FROM " + name);
    }
}

package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.InvalidValueExportSupport;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.load.TableLoadRowCounts.LoadCounts;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Takes the records through a staging table, all within the export's transaction. */
final class StagingTableLoader {
    private final Database database;
    private final ColumnMapping mapping;
    private final ColumnMapping.Staging stage;
    private final String name;
    private final boolean mayClear;

    StagingTableLoader(Database database, ColumnMapping mapping, boolean mayClear) throws SQLException {
        this.database = database;
        this.mapping = mapping;
        this.mayClear = mayClear;
        stage = mapping.staging().orElseThrow();
        name = database.sql(stage.table());
    }

    LoadCounts load(DatabaseTableLoader delivery, DatabaseTableLoader.Undo undo) throws SQLException, IOException {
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
        TableLoadSqlBuilder target = new TableLoadSqlBuilder(
                database, mapping.table(), mapping.types(), List.of(), InvalidValueExportSupport.NONE);
        String columns = new TableLoadSqlBuilder(
                        database, stage.table(), stage.types(), List.of(), InvalidValueExportSupport.NONE)
                .names();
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

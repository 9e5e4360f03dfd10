package dev.ladle.transfer.database;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Finds what a name means, by trying its spellings on one connection. */
public final class TableLookup {
    private final Database database;
    private boolean limitsWaits;

    TableLookup(Database database) {
        this.database = database;
    }

    Table table(String typed) throws SQLException {
        return firstFound(typed, name -> database.dialect().catalog().table(database, name));
    }

    Table procedure(String typed) throws SQLException {
        return firstFound(
                typed, name -> new Table(name, database.dialect().catalog().parameters(database, name)));
    }

    /** The name of the table that a user named or, if there is none, the name that SQL would give to a new one. */
    public TableName existingOrNewName(String typed) throws SQLException {
        try {
            return table(typed).name();
        } catch (SQLException e) {
            if (Database.isConnectionFailure(e)) {
                throw e;
            }
            // Where quoted names are folded too, a later lookup finds the table as typed, and must give this name.
            UnaryOperator<String> casing = database.connection().getMetaData().storesLowerCaseQuotedIdentifiers()
                    ? UnaryOperator.identity()
                    : folding();
            return TableName.candidates(typed, database.options().schema(), casing, casing)
                    .get(0);
        }
    }

    /** False also for a table that the user may not know of. Call it outside a transaction. */
    public boolean exists(TableName table) throws SQLException {
        try {
            database.dialect().catalog().table(database, table);
            return true;
        } catch (SQLException e) {
            if (Database.isConnectionFailure(e)) {
                throw e;
            }
            return false;
        }
    }

    /**
     * Limits the waits for locks until {@link #endLimitedWaits}. That takes a transaction, in which {@link Database#table} may be
     * called all the same: a name that is not found rolls it back and begins another.
     */
    public void beginLimitedWaits() throws SQLException {
        database.connection().setAutoCommit(false);
        database.dialect().writing().limitLockWaits(database);
        limitsWaits = true;
    }

    /** Commits the transaction of {@link #beginLimitedWaits}, if there is one. */
    public void endLimitedWaits() throws SQLException {
        if (limitsWaits) {
            limitsWaits = false;
            database.connection().setAutoCommit(true);
        }
    }

    /** What the database does to the case of a name that is not quoted. */
    UnaryOperator<String> folding() throws SQLException {
        DatabaseMetaData rules = database.connection().getMetaData();
        if (rules.storesUpperCaseIdentifiers()) {
            return name -> name.toUpperCase(Locale.ROOT);
        }
        return rules.storesLowerCaseIdentifiers() ? name -> name.toLowerCase(Locale.ROOT) : name -> name;
    }

    private Table firstFound(String typed, Attempt attempt) throws SQLException {
        List<SQLException> refusals = new ArrayList<>();
        for (TableName name :
                TableName.candidates(typed, database.options().schema(), UnaryOperator.identity(), folding())) {
            try {
                return attempt.find(name);
            } catch (SQLException e) {
                if (database.dialect().writing().isLockTimeout(e)) {
                    throw e;
                }
                refusals.add(e);
                if (limitsWaits) {
                    database.connection().rollback();
                    beginLimitedWaits();
                } else if (database.keepsSnapshot() && !Database.isConnectionFailure(e)) {
                    database.rollback();
                }
            }
        }
        throw refusals.get(0);
    }

    private interface Attempt {
        Table find(TableName name) throws SQLException;
    }
}

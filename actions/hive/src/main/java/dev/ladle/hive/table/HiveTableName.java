package dev.ladle.hive.table;

import dev.ladle.engine.error.LadleException;

/** A Hive table's full name, in lower case. */
public record HiveTableName(String database, String table) {
    public HiveTableName {
        if (table.contains(".") || database.contains(".")) {
            throw new LadleException(
                    database + "." + table + " cannot name a Hive table. Give DATABASE.TABLE or TABLE");
        }
    }

    public String sql() {
        return HqlQuoting.name(database) + "." + HqlQuoting.name(table);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}

package dev.ladle.hive.table;

import dev.ladle.engine.error.LadleException;

/** A Hive table's full name, in lower case. */
public record TableName(String database, String table) {
    public TableName {
        if (table.contains(".") || database.contains(".")) {
            throw new LadleException(
                    database + "." + table + " cannot name a Hive table. Give DATABASE.TABLE or TABLE");
        }
    }

    public String sql() {
        return Hql.name(database) + "." + Hql.name(table);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}

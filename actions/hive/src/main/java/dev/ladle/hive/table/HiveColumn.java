package dev.ladle.hive.table;

/**
 * A column or partition key.
 *
 * @param type as Hive spells it
 */
public record HiveColumn(String name, String type) {
    public String sql() {
        return HqlQuoting.name(name) + " " + type;
    }
}

package dev.ladle.transfer.database.embedded;

import dev.ladle.transfer.database.ColumnDefinition;
import dev.ladle.transfer.database.ColumnDefinition.NativeType;
import dev.ladle.transfer.database.ColumnDefinition.PortableType;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Describes and creates H2's tables. */
final class H2Ddl implements Ddl {
    private static final int SECOND_DIGITS = 9;

    @Override
    public ColumnDefinition describe(Database database, Optional<TableName> table, ColumnDefinition standard) {
        String typeName = standard.column().typeName();
        String size = standard.size() == 0 ? "" : "(" + standard.size() + ")";
        return switch (typeName.split("\\(", 2)[0]) {
            case "UUID" -> standard.as(PortableType.UUID);
            case "JSON" -> standard.as(PortableType.JSON).declaredAs(database, typeName, "", "");
            case "CHARACTER", "BINARY", "BINARY VARYING" -> standard.declaredAs(database, typeName + size, "", "");
            case "CHARACTER VARYING" -> standard.declaredAs(database, "VARCHAR_CASESENSITIVE" + size, "", "");
            case "TINYINT", "ENUM", "CHARACTER LARGE OBJECT", "BINARY LARGE OBJECT" ->
                typeName.endsWith("ARRAY") ? standard : standard.declaredAs(database, typeName, "", "");
            default -> standard;
        };
    }

    @Override
    public void createTable(Database database, TableName name, TableDefinition table, String comment)
            throws SQLException {
        database.execute(table.createSql(
                database,
                name,
                column -> column.nativeTypeIn(database).map(NativeType::sql).orElseGet(() -> typeOf(column))));
        database.execute("COMMENT ON TABLE " + database.sql(name) + " IS '" + comment + "'");
    }

    /** H2 cannot lock a table. */
    @Override
    public List<String> lockAndReadComment(Database database, TableName table) throws SQLException {
        return database.strings(
                "SELECT REMARKS FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
                table.schema().orElseThrow(),
                table.name());
    }

    private static String typeOf(ColumnDefinition column) {
        return switch (column.type()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DATE, UUID ->
                column.type().name();
            case DECIMAL -> column.size() == 0 ? "DECFLOAT" : "NUMERIC(" + column.size() + "," + column.scale() + ")";
            case DOUBLE -> "DOUBLE PRECISION";
            // The size is left out, since H2 counts some characters twice. Its JSON type would rewrite the text.
            case TEXT, JSON -> "VARCHAR_CASESENSITIVE";
            case BYTES -> "VARBINARY";
            case TIME -> "TIME" + column.fraction(SECOND_DIGITS);
            case DURATION -> "INTERVAL HOUR(3) TO SECOND" + column.fraction(SECOND_DIGITS);
            case TIMESTAMP -> "TIMESTAMP" + column.fraction(SECOND_DIGITS);
            case INSTANT -> "TIMESTAMP" + column.fraction(SECOND_DIGITS) + " WITH TIME ZONE";
        };
    }
}

package dev.ladle.transfer.database;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.StandardTypes;
import java.sql.SQLException;

/**
 * What sets one make of database apart. Every part has a default that uses standard JDBC, so a dialect states only its
 * differences. Dialects are found with {@link java.util.ServiceLoader} and hold no state.
 */
public interface Dialect {
    String name();

    boolean serves(String url);

    default ColumnType columnType(DeclaredColumn declared, Database database) throws SQLException {
        return StandardTypes.of(declared);
    }

    /** The column read as the database spells it, for a user who maps it to String. */
    default ColumnType textType(DeclaredColumn declared, Database database) throws SQLException {
        return StandardTypes.text(declared);
    }

    default Connector connector() {
        return new Connector() {};
    }

    default Syntax syntax() {
        return new Syntax() {};
    }

    default Catalog catalog() {
        return new Catalog() {};
    }

    default Reading reading() {
        return new Reading() {};
    }

    default SqoopDifferenceDetector sqoopParity() {
        return new SqoopDifferenceDetector() {};
    }

    default Ddl ddl() {
        return new Ddl() {};
    }

    default Writing writing() {
        return new Writing() {};
    }
}

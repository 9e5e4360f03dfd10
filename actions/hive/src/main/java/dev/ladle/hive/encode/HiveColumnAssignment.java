package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveType;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.sql.Types;
import java.util.Optional;

/**
 * A column or partition key of a Hive table, and what fills it.
 *
 * @param feed absent for a column that stays NULL, or a key with a fixed value
 * @param fixed a key's value for all rows
 */
public record HiveColumnAssignment(String name, HiveType type, Optional<Feed> feed, Optional<String> fixed) {
    /** A column of the source, with its place in the source's rows. */
    public record Feed(int position, Column column) {}

    /** The error for a value that the source gave for this column. */
    ValueException refusal(String problem) {
        return new ValueException(feed.orElseThrow().column(), problem);
    }

    /** The column as it is in rows whose values have been converted to its Hive type. */
    Column converted() {
        Kind kind = switch (type.base()) {
            case BOOLEAN -> Kind.BOOLEAN;
            case TINYINT, SMALLINT, INT -> Kind.INT;
            case BIGINT -> Kind.LONG;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case DECIMAL -> Kind.DECIMAL;
            case STRING, VARCHAR, CHAR -> Kind.STRING;
            case BINARY -> Kind.BINARY;
            case DATE -> Kind.DATE;
            case TIMESTAMP -> Kind.TIMESTAMP;
        };
        return new Column(name, kind, Types.OTHER, type.toString(), type.size(), type.scale(), true);
    }
}

package dev.ladle.cassandra.table;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether a mapped Cassandra column is a scalar or a collection, and the type of its values.
 *
 * @param element the type of its value or, in a collection, of each one
 * @param keys for a map, the key of each of the pairing's parts
 */
public record CqlColumnType(ColumnMetadata column, Form form, CqlScalarType element, List<Object> keys) {
    public enum Form {
        SCALAR,
        LIST,
        SET,
        MAP
    }

    /** Refuses a pairing that does not suit the column's type. */
    public static CqlColumnType of(ColumnMetadata column, CqlToSqlColumnMapping pairing) {
        DataType type = column.getType();
        if (type instanceof MapType map) {
            CqlScalarType element = scalar(column, map.getValueType());
            return new CqlColumnType(
                    column, Form.MAP, element, keys(column, scalar(column, map.getKeyType()), pairing));
        }
        if (pairing.parts().stream().anyMatch(part -> part.key().isPresent())) {
            throw refusal(column, "and only a map has keys. Leave them out of the mapping");
        }
        if (type instanceof ListType list) {
            return new CqlColumnType(column, Form.LIST, scalar(column, list.getElementType()), List.of());
        }
        if (type instanceof SetType set) {
            return new CqlColumnType(column, Form.SET, scalar(column, set.getElementType()), List.of());
        }
        CqlScalarType scalar = scalar(column, type);
        if (pairing.bracketed()) {
            throw refusal(column, "and only a list, set or map takes columns in brackets");
        }
        return new CqlColumnType(column, Form.SCALAR, scalar, List.of());
    }

    private static CqlScalarType scalar(ColumnMetadata column, DataType type) {
        return CqlScalarType.of(type)
                .orElseThrow(() -> refusal(
                        column,
                        "which SQL columns cannot hold. Leave it out with a column mapping that does not name it"));
    }

    private static List<Object> keys(ColumnMetadata column, CqlScalarType type, CqlToSqlColumnMapping pairing) {
        if (!pairing.bracketed()) {
            throw refusal(column, "so the mapping must give its keys: " + pairing.cql() + ":[key:column,key:column]");
        }
        List<Object> keys = new ArrayList<>();
        for (CqlToSqlColumnMapping.Part part : pairing.parts()) {
            TypedValue.Refusal unfit =
                    (shown, problem) -> refusal(column, "and the mapping's key " + shown + " " + problem);
            Object key = type.parse(new TypedValue(Kind.STRING, unfit).at(part.mapKey()));
            if (keys.contains(key)) {
                throw refusal(column, "and the mapping has its key '" + part.mapKey() + "' twice");
            }
            keys.add(key);
        }
        return keys;
    }

    /** The consequence completes "The Cassandra column c is of type t, ...". */
    public TransferException refusal(String consequence) {
        return refusal(column, consequence);
    }

    private static TransferException refusal(ColumnMetadata column, String consequence) {
        return new TransferException("The Cassandra column " + CqlTableSession.name(column) + " is of type "
                + column.getType().asCql(true, true) + ", " + consequence + ".");
    }
}

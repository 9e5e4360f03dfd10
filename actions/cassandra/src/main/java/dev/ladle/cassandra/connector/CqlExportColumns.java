package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import dev.ladle.cassandra.table.CqlColumnType;
import dev.ladle.cassandra.table.CqlScalarType;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The Cassandra columns that an export reads.
 *
 * @param columns what is selected: the primary key, which names a row in messages, and then the others
 */
record CqlExportColumns(List<ColumnMetadata> columns, List<Output> outputs) {
    /**
     * The values that one column pairing adds to a record.
     *
     * @param position among the selected columns
     * @param first where its SQL columns start in a record
     */
    record Output(CqlColumnType shape, CqlToSqlColumnMapping pairing, int position, int first) {
        /** Whether each element makes a record of its own. */
        boolean multiplies() {
            return shape.form() != CqlColumnType.Form.SCALAR && !pairing.bracketed();
        }

        int width() {
            return pairing.parts().size();
        }
    }

    static CqlExportColumns of(CqlTableSession table, List<CqlToSqlColumnMapping> mapping) {
        List<ColumnMetadata> columns = new ArrayList<>(table.definition().getPrimaryKey());
        List<Output> outputs = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (CqlToSqlColumnMapping pairing : mapping) {
            ColumnMetadata column = table.column(pairing.cql());
            if (!columns.contains(column)) {
                columns.add(column);
            }
            outputs.add(new Output(CqlColumnType.of(column, pairing), pairing, columns.indexOf(column), taken.size()));
            for (String sql : pairing.sqlColumns()) {
                if (!taken.add(sql)) {
                    throw new TransferException("The column mapping gives the SQL column " + sql + " two values.");
                }
            }
        }
        List<String> multiplying = outputs.stream()
                .filter(Output::multiplies)
                .map(output -> output.pairing().cql())
                .toList();
        if (multiplying.size() > 1) {
            throw new TransferException("Only one collection of an export can give a row for each element, and the"
                    + " mapping has " + String.join(" and ", multiplying) + ". Export them one by one.");
        }
        return new CqlExportColumns(List.copyOf(columns), List.copyOf(outputs));
    }

    Optional<Output> multiplier() {
        return outputs.stream().filter(Output::multiplies).findFirst();
    }

    /** Refuses to pair binary with non-binary columns. Other conversions are checked for each value. */
    void requireFit(Schema record) {
        for (Output output : outputs) {
            CqlScalarType type = output.shape().element();
            for (Column column : record.columns().subList(output.first(), output.first() + output.width())) {
                boolean fits =
                        column.kind() == Kind.BINARY ? type.binary() || type.textual() : type != CqlScalarType.BLOB;
                if (!fits) {
                    throw output.shape().refusal("which " + column.name() + " (" + column.typeName() + ") cannot hold");
                }
            }
        }
    }
}

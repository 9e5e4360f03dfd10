package dev.ladle.hive.orc;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.PartitionValue;
import dev.ladle.transfer.format.TransactionalTableDirGuard;
import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.format.typed.StoredType.Form;
import dev.ladle.transfer.format.typed.TypedFileField;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.row.Column;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;

/** ORC's types and values as Ladle's. */
final class OrcTypeMapping {
    private static final List<String> ACID_FIELDS =
            List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

    private OrcTypeMapping() {}

    static List<TypedFileField> fields(InputFile file, TypeDescription schema, List<Column> target) {
        if (schema.getCategory() != TypeDescription.Category.STRUCT) {
            throw new TransferException(
                    file.location() + " holds values of the ORC type " + schema + ". Only structs can be rows.");
        }
        if (schema.getFieldNames().equals(ACID_FIELDS)) {
            throw TransactionalTableDirGuard.acid(file.location());
        }
        List<String> names = names(file, schema.getFieldNames(), target);
        return IntStream.range(0, names.size())
                .mapToObj(i -> new TypedFileField(
                        names.get(i), names.get(i), type(schema.getChildren().get(i))))
                .toList();
    }

    /** Hive before version 2 calls the fields {@code _col0} and so on, and finds them by position. */
    private static List<String> names(InputFile file, List<String> stored, List<Column> target) {
        if (!stored.stream().allMatch(name -> name.matches("_col\\d+"))) {
            return stored;
        }
        List<String> names = target.stream()
                .filter(column -> target.size() == stored.size() || !PartitionValue.covers(file, column))
                .map(Column::name)
                .toList();
        if (names.size() < stored.size()) {
            throw new TransferException(file.location() + " has " + stored.size() + " fields without names where "
                    + names.size() + " are expected. Name the file's columns, in its order, with --columns.");
        }
        return names.subList(0, stored.size());
    }

    private static StoredType type(TypeDescription type) {
        return switch (type.getCategory()) {
            case BOOLEAN -> StoredType.of(Form.BOOLEAN);
            case BYTE, SHORT, INT -> StoredType.of(Form.INT);
            case LONG -> StoredType.of(Form.LONG);
            case FLOAT -> StoredType.of(Form.FLOAT);
            case DOUBLE -> StoredType.of(Form.DOUBLE);
            case DECIMAL -> StoredType.decimal(type.getPrecision(), type.getScale());
            case STRING, VARCHAR, CHAR -> StoredType.of(Form.STRING);
            case BINARY -> StoredType.of(Form.BYTES);
            case DATE -> StoredType.of(Form.DATE);
            case TIMESTAMP -> StoredType.temporal(Form.TIMESTAMP, StoredType.MILLIS);
            case TIMESTAMP_INSTANT -> StoredType.temporal(Form.INSTANT, StoredType.MILLIS);
            default -> StoredType.of(Form.UNSUPPORTED);
        };
    }

    static void put(StoredType type, ColumnVector vector, int row, ValueSink sink) {
        int at = vector.isRepeating ? 0 : row;
        if (!vector.noNulls && vector.isNull[at]) {
            sink.putNull();
            return;
        }
        switch (type.form()) {
            case BOOLEAN -> sink.putBoolean(((LongColumnVector) vector).vector[at] != 0);
            case INT, DATE -> sink.putInt((int) ((LongColumnVector) vector).vector[at]);
            case LONG -> sink.putLong(((LongColumnVector) vector).vector[at]);
            case FLOAT -> sink.putFloat((float) ((DoubleColumnVector) vector).vector[at]);
            case DOUBLE -> sink.putDouble(((DoubleColumnVector) vector).vector[at]);
            case DECIMAL -> {
                // Hive's decimals drop their trailing zeros.
                BigDecimal value = ((DecimalColumnVector) vector)
                        .vector[at]
                        .getHiveDecimal()
                        .bigDecimalValue();
                int scale = Math.max(value.scale(), type.scale());
                sink.putDecimal(value.setScale(scale).unscaledValue(), scale);
            }
            case TIMESTAMP, INSTANT -> {
                TimestampColumnVector times = (TimestampColumnVector) vector;
                int nanos = times.nanos[at];
                // Arrow counts the fraction of a time before 1970 backwards, from the next full second.
                if (nanos < 0) {
                    sink.putTimestamp(times.time[at] - nanos / 1_000_000 - 1000, nanos + 1_000_000_000);
                } else {
                    sink.putTimestamp(times.time[at], nanos);
                }
            }
            default -> {
                BytesColumnVector bytes = (BytesColumnVector) vector;
                sink.putBytes(bytes.vector[at], bytes.start[at], bytes.start[at] + bytes.length[at]);
            }
        }
    }
}

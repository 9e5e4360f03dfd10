package dev.ladle.transfer.database;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.ValueException;
import java.sql.Types;
import java.util.Optional;
import java.util.Set;

/**
 * The values that a source's column can hold, in terms that every dialect understands.
 *
 * @param size the most digits, characters or bytes; 0 if there is no limit
 * @param scale the most digits after the point, of a decimal or of a time's seconds
 * @param nativeType for a target of the same make as the source
 */
public record ColumnDefinition(Column column, PortableType type, int size, int scale, Optional<NativeType> nativeType) {
    private static final Set<Integer> SIZED =
            Set.of(Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR, Types.BINARY, Types.VARBINARY);

    /** The types that are told apart between databases. Any other travels as text. */
    public enum PortableType {
        BOOLEAN,
        SMALLINT,
        INTEGER,
        BIGINT,
        DECIMAL,
        REAL,
        DOUBLE,
        TEXT,
        BYTES,
        DATE,
        TIME,
        /** A time that may be negative or longer than a day. */
        DURATION,
        TIMESTAMP,
        INSTANT,
        UUID,
        JSON
    }

    /**
     * A type as its own database declares it.
     *
     * @param dialect the {@link Dialect#name} of the database
     * @param encoding the collation or character set, or empty
     * @param members what a type that a user defined consists of, or empty
     */
    public record NativeType(String dialect, String sql, String encoding, String members) {}

    /** What the column's kind and JDBC type say. */
    public static ColumnDefinition of(Column column) {
        boolean small = column.sqlType() == Types.TINYINT || column.sqlType() == Types.SMALLINT;
        PortableType type = switch (column.kind()) {
            case BOOLEAN -> PortableType.BOOLEAN;
            case INT -> small ? PortableType.SMALLINT : PortableType.INTEGER;
            case LONG -> PortableType.BIGINT;
            case DECIMAL -> PortableType.DECIMAL;
            case FLOAT -> PortableType.REAL;
            case DOUBLE -> PortableType.DOUBLE;
            case STRING -> PortableType.TEXT;
            case BINARY -> PortableType.BYTES;
            case DATE -> PortableType.DATE;
            case TIME -> PortableType.TIME;
            case TIMESTAMP -> PortableType.TIMESTAMP;
            case INSTANT -> PortableType.INSTANT;
        };
        int scale = Math.max(column.scale(), 0);
        int size = SIZED.contains(column.sqlType()) ? column.precision() : 0;
        if (type == PortableType.DECIMAL && column.precision() > 0) {
            // Few databases take a scale that is negative, or larger than the precision.
            size = Math.max(column.precision() - column.scale(), 0) + scale;
        }
        return new ColumnDefinition(column, type, size, scale, Optional.empty());
    }

    public ColumnDefinition as(PortableType other, int otherSize, int otherScale) {
        return new ColumnDefinition(column, other, otherSize, otherScale, nativeType);
    }

    public ColumnDefinition as(PortableType other) {
        return as(other, size, scale);
    }

    public ColumnDefinition declaredAs(Database source, String sql, String encoding, String members) {
        NativeType declared = new NativeType(source.dialectName(), sql, encoding, members);
        return new ColumnDefinition(column, type, size, scale, Optional.of(declared));
    }

    /** The native type, if the target is of the same make as the source. */
    public Optional<NativeType> nativeTypeIn(Database target) {
        return nativeType.filter(declared -> declared.dialect().equals(target.dialectName()));
    }

    /** The digits of a second in parentheses, for a target that keeps at most so many. */
    public String fraction(int mostDigits) {
        if (scale > mostDigits) {
            throw refusal("has " + scale + " digits after the seconds, and the target keeps " + mostDigits);
        }
        return "(" + scale + ")";
    }

    /** The problem is the rest of a sentence that starts with the column's type. */
    public ValueException refusal(String problem) {
        return new ValueException(column, "its type, " + column.typeName() + ", " + problem + ".");
    }
}

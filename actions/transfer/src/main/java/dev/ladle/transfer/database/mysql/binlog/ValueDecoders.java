package dev.ladle.transfer.database.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.mysql.MySqlTextValueDecoder;
import dev.ladle.transfer.database.mysql.MySqlTypes;
import dev.ladle.transfer.database.mysql.binlog.TableDescription.CatalogColumn;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Chooses each column's decoder. Numbers and times are printed as the server would send them, and then go through the import's
 * own {@link MySqlTextValueDecoder}. The decoders share one buffer, so they are for one thread.
 */
final class ValueDecoders {
    private final Database database;
    private final boolean mariaDb;
    private final CharsetDecoders charsets;
    private final TemporalDecoders times;
    private final ByteBuilder text = new ByteBuilder();

    ValueDecoders(BinlogServer server, Collection<TableDescription> tables) throws SQLException {
        database = server.database();
        mariaDb = server.version().mariaDb();
        charsets = new CharsetDecoders(
                database,
                tables.stream()
                        .flatMap(table -> table.columns().stream())
                        .map(CatalogColumn::charset)
                        .collect(Collectors.toSet()));
        times = new TemporalDecoders(database);
    }

    /** The column as an import types it. */
    Column imported(CatalogColumn column) {
        return database.explained(
                "Cannot describe the column " + column.declared().name(),
                () -> database.dialect().columnType(column.declared(), database).column());
    }

    /** Whether no value of the column is ever unknown, as a key needs. */
    boolean spellsEveryValue(CatalogColumn column) {
        return loggedAs(column)
                .map(type -> switch (type) {
                    case STRING, VARCHAR, BLOB -> charsets.knows(column.charset());
                    case ENUM, SET -> members(column).stream().allMatch(Optional::isPresent);
                    case TIMESTAMP_V2 -> times.spellsTimestamps(imported(column).kind());
                    default -> true;
                })
                .orElse(false);
    }

    /** Absent if the log's column has another type than the described one. */
    Optional<ValueDecoder> of(CatalogColumn column, TableMap.Field field) {
        Optional<ColumnType> type = loggedAs(column);
        if (type.isEmpty() || field.compressed()) {
            return Optional.of(ValueDecoder.UNKNOWN);
        }
        // MariaDB logs a vector as a VARBINARY.
        boolean fits =
                type.get() == field.type() || (type.get() == ColumnType.VECTOR && field.type() == ColumnType.VARCHAR);
        return fits ? Optional.of(decoder(column, field)) : Optional.empty();
    }

    private static Optional<ColumnType> loggedAs(CatalogColumn column) {
        return Optional.ofNullable(
                switch (column.baseType()) {
                    case "TINYINT" -> ColumnType.TINY;
                    case "SMALLINT" -> ColumnType.SHORT;
                    case "MEDIUMINT" -> ColumnType.INT24;
                    case "INT" -> ColumnType.LONG;
                    case "BIGINT" -> ColumnType.LONGLONG;
                    case "DECIMAL" -> ColumnType.NEWDECIMAL;
                    case "TIME" -> ColumnType.TIME_V2;
                    case "DATETIME" -> ColumnType.DATETIME_V2;
                    case "TIMESTAMP" -> ColumnType.TIMESTAMP_V2;
                    case "FLOAT", "DOUBLE", "BIT", "YEAR", "DATE", "ENUM", "SET", "JSON", "GEOMETRY", "VECTOR" ->
                        ColumnType.valueOf(column.baseType());
                    case "CHAR", "BINARY", "UUID", "INET4", "INET6" -> ColumnType.STRING;
                    case "VARCHAR", "VARBINARY" -> ColumnType.VARCHAR;
                    case "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB" ->
                        ColumnType.BLOB;
                    default -> null;
                });
    }

    private ValueDecoder decoder(CatalogColumn column, TableMap.Field field) {
        DeclaredColumn declared = column.declared();
        Kind kind = imported(column).kind();
        boolean unsigned = declared.typeName().endsWith(" UNSIGNED");
        return switch (field.type()) {
            case TINY, SHORT, INT24, LONG, LONGLONG ->
                printed(kind, (bytes, from, length, out) -> {
                    int unused = Long.SIZE - Byte.SIZE * length;
                    long bits = EventBytes.littleEndian(bytes, from, length);
                    printInteger(unsigned ? bits : bits << unused >> unused, unsigned, out);
                });
            case BIT ->
                printed(
                        kind,
                        (bytes, from, length, out) ->
                                printInteger(EventBytes.bigEndian(bytes, from, length), true, out));
            case YEAR ->
                printed(kind, (bytes, from, length, out) -> {
                    int year = bytes[from] == 0 ? 0 : 1900 + (bytes[from] & 0xFF);
                    out.addNumber(declared.precision() == 2 ? year % 100 : year);
                });
            case NEWDECIMAL ->
                printed(
                        kind,
                        (bytes, from, length, out) ->
                                BinaryDecimal.print(bytes, from, declared.precision(), declared.scale(), out));
            case FLOAT ->
                spelled((bytes, from, length) -> Float.toString(
                        (float) shown(Float.intBitsToFloat((int) EventBytes.littleEndian(bytes, from, length)))));
            case DOUBLE ->
                spelled((bytes, from, length) -> spellDouble(
                        shown(Double.longBitsToDouble(EventBytes.littleEndian(bytes, from, length))), declared));
            case DATE -> times.date();
            case TIME_V2 -> times.time();
            case DATETIME_V2 -> times.dateTime();
            case TIMESTAMP_V2 -> times.timestamp(kind);
            case ENUM -> enumMember(members(column));
            case SET -> setMembers(members(column));
            case JSON -> new BinaryJson();
            case STRING -> fixedWidth(column, field.size());
            default -> charsets.of(column.charset());
        };
    }

    static void printInteger(long number, boolean unsigned, ByteBuilder out) {
        if (unsigned && number < 0) {
            out.add(Long.toUnsignedString(number));
        } else {
            out.addNumber(number);
        }
    }

    /** MariaDB stores a negative zero, but prints it without its sign. */
    private double shown(double value) {
        return mariaDb && value == 0 ? 0 : value;
    }

    /** The server prints a {@code DOUBLE(M,D)} with D digits after the point, and the import reads that. */
    private static String spellDouble(double value, DeclaredColumn declared) {
        return Double.toString(
                declared.precision() == 0 || value == 0
                        ? value
                        : new BigDecimal(value)
                                .setScale(declared.scale(), RoundingMode.HALF_EVEN)
                                .doubleValue());
    }

    /** The log leaves out the padding. A query does too for text, but not for bytes. */
    private ValueDecoder fixedWidth(CatalogColumn column, int size) {
        if (column.baseType().equals("CHAR")) {
            return charsets.of(column.charset());
        }
        ValueDecoder whole = switch (column.baseType()) {
            case "UUID" -> spelled((bytes, from, length) -> MariaDbTypes.uuid(bytes));
            case "INET4" -> spelled((bytes, from, length) -> MariaDbTypes.inet4(bytes, 0));
            case "INET6" -> spelled((bytes, from, length) -> MariaDbTypes.inet6(bytes));
            default -> ValueDecoder.AS_IT_IS;
        };
        byte[] padded = new byte[size];
        return (bytes, from, length, row) -> {
            System.arraycopy(bytes, from, padded, 0, length);
            Arrays.fill(padded, length, size, (byte) 0);
            return whole.add(padded, 0, size, row);
        };
    }

    /** A member is absent if the catalog may have garbled it. It shows a question mark for what three bytes of UTF-8 lack. */
    private static List<Optional<String>> members(CatalogColumn column) {
        String garbled = column.charset().equals("binary")
                ? "(?s).*([^ -~]|[?x]).*"
                : column.charset().matches("utf8mb4|utf16|utf16le|utf32|gb18030") ? "(?s).*\\?.*" : "(?!)";
        return MySqlTypes.members(column.declared()).stream()
                .map(member -> Optional.of(member).filter(shown -> !shown.matches(garbled)))
                .toList();
    }

    /** Members count from 1. The number 0 is the empty text that stands for an invalid value. */
    private static ValueDecoder enumMember(List<Optional<String>> members) {
        return (bytes, from, length, row) -> {
            int number = (int) EventBytes.littleEndian(bytes, from, length);
            Optional<String> member = number == 0
                    ? Optional.of("")
                    : number > members.size() ? Optional.empty() : members.get(number - 1);
            member.ifPresent(row::add);
            return member.isPresent();
        };
    }

    /** An empty member makes a value unknown, since the servers differ in the commas that they print around it. */
    private ValueDecoder setMembers(List<Optional<String>> members) {
        return (bytes, from, length, row) -> {
            text.clear();
            for (long bits = EventBytes.littleEndian(bytes, from, length); bits != 0; bits &= bits - 1) {
                int index = Long.numberOfTrailingZeros(bits);
                if (index >= members.size() || members.get(index).orElse("").isEmpty()) {
                    return false;
                }
                if (text.length() > 0) {
                    text.add(',');
                }
                text.add(members.get(index).orElseThrow());
            }
            return ValueDecoder.AS_IT_IS.add(text.array(), 0, text.length(), row);
        };
    }

    private ValueDecoder printed(Kind kind, Printer printer) {
        MySqlTextValueDecoder spelling = MySqlTextValueDecoder.of(kind);
        return (bytes, from, length, row) -> {
            printer.print(bytes, from, length, text.clear());
            spelling.add(text.array(), 0, text.length(), row);
            return true;
        };
    }

    private static ValueDecoder spelled(Speller speller) {
        return (bytes, from, length, row) -> {
            row.add(speller.spell(bytes, from, length));
            return true;
        };
    }

    /** Prints a value as the server's text protocol does. */
    private interface Printer {
        void print(byte[] bytes, int from, int length, ByteBuilder out);
    }

    /** Gives a value's spelling in a row. */
    private interface Speller {
        String spell(byte[] bytes, int from, int length);
    }
}

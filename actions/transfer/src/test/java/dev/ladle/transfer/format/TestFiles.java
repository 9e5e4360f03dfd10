package dev.ladle.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes and reads files in a directory. Rows are lists of spellings, with binary values as unbroken hex. */
public final class TestFiles {
    public static final FormatOptions UTC = FormatOptions.defaults(ZoneOffset.UTC);
    public static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    public final Storage storage = new LocalFileStorage();
    public final FileFormatRegistry formats = new FileFormatRegistry(storage, TestFiles.class.getClassLoader());
    public final List<String> notices = new ArrayList<>();

    private final Path root;
    private int made;

    public TestFiles(Path root) {
        this.root = root;
    }

    /** From {@code id int, price decimal 10 2, photo blob}: a name, a kind or blob or clob, and a size. */
    public static Schema schema(String columns) {
        return new Schema(
                Optional.of("birds"),
                Arrays.stream(columns.split(", ")).map(TestFiles::column).toList());
    }

    public static Layout layout(String columns, FormatOptions options) {
        return new Layout(schema(columns), options);
    }

    public static List<String> row(String... values) {
        return Arrays.asList(values);
    }

    private static Column column(String description) {
        String[] words = description.split(" ");
        Kind kind = switch (words[1]) {
            case "blob" -> Kind.BINARY;
            case "clob" -> Kind.STRING;
            case "tinyint" -> Kind.BOOLEAN;
            default -> Kind.valueOf(words[1].toUpperCase(Locale.ROOT));
        };
        int sqlType = switch (kind) {
            case BOOLEAN -> Types.BIT;
            case INT -> Types.INTEGER;
            case LONG -> Types.BIGINT;
            case FLOAT -> Types.REAL;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL -> Types.NUMERIC;
            case STRING -> words[1].equals("clob") ? Types.CLOB : Types.VARCHAR;
            case BINARY -> words[1].equals("blob") ? Types.LONGVARBINARY : Types.BINARY;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case TIMESTAMP, INSTANT -> Types.TIMESTAMP;
        };
        int precision = words.length > 2 ? Integer.parseInt(words[2]) : 0;
        int scale = words.length > 3 ? Integer.parseInt(words[3]) : 0;
        return new Column(words[0].replace('~', ' '), kind, sqlType, words[1], precision, scale, true);
    }

    /** A name for a file of this layout in a new directory. */
    public Path fresh(Layout layout) {
        return root.resolve("d" + made++).resolve("part-m-00000" + formats.extension(layout.options()));
    }

    public Path write(Layout layout, List<List<String>> rows) throws IOException {
        Path file = fresh(layout);
        List<Column> columns = layout.schema().columns();
        Row row = new Row(columns.size());
        try (RowWriter writer = formats.writer(Location.of(file), layout)) {
            for (List<String> values : rows) {
                row.clear();
                for (String value : values) {
                    if (value != null && columns.get(row.size()).kind() == Kind.BINARY) {
                        row.add(HexFormat.of().parseHex(value), 0, value.length() / 2);
                    } else {
                        row.add(value);
                    }
                }
                writer.write(row);
            }
        }
        return file;
    }

    public Path save(String name, byte[] content) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, content);
    }

    public Path save(String name, String content) throws IOException {
        return save(name, content.getBytes(UTF_8));
    }

    public List<InputFile> find(Path path) throws IOException {
        return DataFileFinder.find(storage, Location.of(path));
    }

    public List<List<String>> read(Path path, Layout layout) throws IOException {
        List<Column> columns = layout.schema().columns();
        List<List<String>> rows = new ArrayList<>();
        Row row = new Row(columns.size());
        try (RowReader reader = formats.reader(find(path), layout, notices::add)) {
            while (reader.next(row)) {
                List<String> values = new ArrayList<>();
                for (int i = 0; i < row.size(); i++) {
                    values.add(row.isNull(i) ? null : spelling(row, i, columns.get(i)));
                }
                rows.add(values);
            }
        }
        return rows;
    }

    private static String spelling(Row row, int index, Column column) {
        return column.kind() == Kind.BINARY
                ? HexFormat.of().formatHex(row.bytes(), row.offset(index), row.offset(index) + row.length(index))
                : row.text(index);
    }
}

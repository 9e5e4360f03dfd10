package dev.ladle.transfer.format;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The layout that an import has recorded for a directory. It takes precedence over a reader's flags. */
public record ManifestFileLayout(Location directory, Layout recorded, ManifestCheckOptions checks) {

    /**
     * Reads one of the directory's files as rows of the given layout's columns.
     *
     * @param given the reader's own columns and flags
     * @param byPosition whether the user has said which column each field goes to
     */
    public RowReader reader(
            FileFormatRegistry formats,
            Storage storage,
            InputFile file,
            Layout given,
            boolean byPosition,
            Consumer<String> notices)
            throws IOException {
        FileFormat format = formats.of(file, recorded.options());
        if (format.namesColumns()
                || file.length() == 0
                || !format.name().equals(recorded.options().format())) {
            return formats.reader(file, given, notices);
        }
        List<String> differences = differences(given.options());
        List<Column> columns = given.schema().columns();
        List<Column> fields = columnsInFile(file, columns);
        if (!byPosition && anyMisplaced(fields)) {
            throw ambiguousOrder(fields);
        }
        requireKnownLayout(file, differences);
        if (!differences.isEmpty()) {
            notices.accept("Reading " + directory + " as its import wrote it: " + String.join("; ", differences) + ".");
        }
        if (!file.imported() && checks.files()) {
            return format.reader(storage, file, given, notices);
        }
        List<Column> order =
                Stream.concat(fields.stream(), columns.stream()).distinct().toList();
        Layout target = new Layout(new Schema(given.schema().table(), order), given.options());
        RowReader reader = format.recordedReader(storage, file, recorded, target, notices);
        return order.equals(columns)
                ? reader
                : new ProjectingReader(
                        reader,
                        Row.streaming(columns.size()),
                        columns.stream().map(order::indexOf).toList());
    }

    /**
     * Stops at a file that the import did not write, if it matters whether it has the import's layout or the reader's.
     *
     * @param differences how those two differ
     */
    public void requireKnownLayout(InputFile file, List<String> differences) {
        if (!file.imported() && checks.files() && !differences.isEmpty()) {
            throw new TransferException(file.location() + " is not among the files that imports have recorded in its"
                    + " directory, and their layout is not this command's: " + String.join("; ", differences)
                    + ". If the file has their layout, give -D " + ManifestCheckOptions.FILES
                    + "=false. To read the directory"
                    + " as this command's flags say, give -D " + ManifestCheckOptions.LAYOUT + "=false.");
        }
    }

    /** Describes the recorded layout wherever it differs from the given options. */
    public List<String> differences(FormatOptions given) {
        FormatOptions written = recorded.options();
        List<String> differences = new ArrayList<>();
        if (written.sqoop2() != given.sqoop2()) {
            differences.add(written.sqoop2() ? "it has Sqoop 2's records" : "it does not have Sqoop 2's records");
        }
        boolean text = written.format().equals(FormatOptions.TEXT);
        if (text) {
            differences.addAll(differences(written.text(), given.text()));
        }
        if ((text || written.sqoop2())
                && !written.zone().getRules().equals(given.zone().getRules())
                && recorded.schema().columns().stream().anyMatch(column -> column.kind() == Kind.INSTANT)) {
            differences.add("its instants are in the time zone " + written.zone());
        }
        return differences;
    }

    private static List<String> differences(TextDialect written, TextDialect given) {
        List<String> differences = new ArrayList<>();
        if (!written.sameDelimiters(given)) {
            differences.add("fields end with '" + Utf8.visible(written.fieldDelimiter()) + "' and records with '"
                    + Utf8.visible(written.lineDelimiter()) + "'");
        }
        if (!written.sameQuoting(given)) {
            differences.add("it has other enclosing or escaping flags");
        }
        if (!written.sameNulls(given)) {
            differences.add("NULL is '" + written.nullString() + "' in text columns and '" + written.nullNonString()
                    + "' in others");
        }
        return differences;
    }

    /** A directory such as {@code day=2} stands in for a column that its files lack. */
    private List<Column> columnsInFile(InputFile file, List<Column> columns) {
        return columns.size() == recorded.schema().columns().size()
                ? columns
                : columns.stream()
                        .filter(column -> !PartitionValue.covers(file, column))
                        .toList();
    }

    /** Whether a field would go to another column than the one of its own name. Columns may well have other names. */
    private boolean anyMisplaced(List<Column> columns) {
        List<String> names = recorded.schema().names();
        return names.size() <= columns.size()
                && IntStream.range(0, names.size())
                        .anyMatch(i ->
                                !names.get(i).equalsIgnoreCase(columns.get(i).name())
                                        && hasName(names.get(i), columns));
    }

    /** Either order may be meant, and a wrong guess would swap the columns' values without an error. */
    private TransferException ambiguousOrder(List<Column> columns) {
        return new TransferException("The files in " + directory + " have the columns "
                + String.join(", ", recorded.schema().names())
                + ". The target has some of these names in other places: "
                + String.join(", ", columns.stream().map(Column::name).toList())
                + ". Give " + TransferOption.COLUMNS + " with the target's columns in the order of the files' fields.");
    }

    private static boolean hasName(String name, List<Column> columns) {
        return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
    }
}

package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.PartitionValue;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TypedFileInput} as rows of a target's columns, which are matched to its fields by name. */
public final class TypedFileRowReader implements RowReader {
    private final TypedFileInput input;
    private final String format;
    private final Location location;
    private final @Nullable FieldDecoder[] decoders;
    private final Filler[] fillers;
    private long record;

    private TypedFileRowReader(
            TypedFileInput input,
            String format,
            Storage storage,
            InputFile file,
            Layout target,
            boolean promotesFloats,
            Consumer<String> notices) {
        this.input = input;
        this.format = format;
        location = file.location();
        TypedFileSchema stored = input.layout();
        List<Column> columns = target.schema().columns();
        List<TypedFileField> fields = stored.fields();
        int[] positions = TypedFileField.match(columns, fields);
        List<String> spare = IntStream.range(0, fields.size())
                .filter(field -> Arrays.stream(positions).noneMatch(position -> position == field))
                .mapToObj(field -> fields.get(field).name())
                .toList();
        LobReader lobs = new LobReader(storage, file.location());
        decoders = new FieldDecoder[fields.size()];
        fillers = new Filler[columns.size()];
        for (int i = 0; i < positions.length; i++) {
            Column column = columns.get(i);
            if (positions[i] == TypedFileField.NONE) {
                fillers[i] =
                        missingColumn(file, column, new Zone(target.options().zone()), spare, notices);
                continue;
            }
            TypedFileField field = fields.get(positions[i]);
            if (field.type().form() == StoredType.Form.UNSUPPORTED) {
                throw new TransferException(file.location() + ": field " + field.name() + " is a list, a map, a record"
                        + " or of another type that no column can take. Leave it out with " + TransferOption.COLUMNS
                        + ".");
            }
            FieldDecoder decoder = new FieldDecoder(column, field.type(), stored.provenance(), target.options(), lobs);
            if (promotesFloats) {
                decoder.promoteFloats();
            }
            decoders[positions[i]] = decoder;
            fillers[i] = decoder::addTo;
        }
        if (!spare.isEmpty()) {
            notices.accept(file.location() + ": no column takes " + String.join(", ", spare) + ".");
        }
    }

    /**
     * The reader owns the input, and closes it also if this fails.
     *
     * @param format the format's name in messages
     * @param promotesFloats see {@link dev.ladle.transfer.format.FileFormat#wideningReader}
     */
    public static RowReader open(
            TypedFileInput input,
            String format,
            Storage storage,
            InputFile file,
            Layout target,
            boolean promotesFloats,
            Consumer<String> notices)
            throws IOException {
        try {
            TypedFileRowReader reader =
                    new TypedFileRowReader(input, format, storage, file, target, promotesFloats, notices);
            input.select(reader.decoders);
            return reader;
        } catch (IOException | RuntimeException e) {
            input.close();
            throw UnreadableFileException.unlessExplained(file.location(), format, e);
        }
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        record++;
        try {
            if (!input.next()) {
                return false;
            }
            for (Filler filler : fillers) {
                filler.addTo(row);
            }
            return true;
        } catch (ValueException e) {
            throw e.at(place());
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(place(), format, e);
        }
    }

    @Override
    public String place() {
        return location + ", record " + record;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    /**
     * Fills a column that the file lacks. It is NULL only if the file has no field to spare: then the column was added
     * after the file was written, and is not merely spelled differently.
     */
    private static Filler missingColumn(
            InputFile file, Column column, Zone zone, List<String> spare, Consumer<String> notices) {
        Optional<PartitionValue> partition = PartitionValue.of(file, column, zone);
        if (partition.isPresent()) {
            return partition.get()::addTo;
        }
        if (!column.nullable() || !spare.isEmpty()) {
            throw new TransferException(file.location() + " has no field for column " + column.name()
                    + (spare.isEmpty() ? "" : ", while no column takes " + String.join(", ", spare))
                    + ". Fields are matched by name; name the columns to fill with " + TransferOption.COLUMNS + ".");
        }
        notices.accept(file.location() + " has no field for column " + column.name() + ", which is NULL in its rows.");
        return Row::addNull;
    }

    private interface Filler {
        void addTo(Row row) throws IOException;
    }
}

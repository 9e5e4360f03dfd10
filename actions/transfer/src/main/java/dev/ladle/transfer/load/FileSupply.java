package dev.ladle.transfer.load;

import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.directory.RecordedInput;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.RecordedLayout;
import dev.ladle.transfer.format.text.TextFormat;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Records in files.
 *
 * @param format how files are read where no import has recorded their layout
 * @param byPosition whether the user has said which column each field goes to
 * @param input as the planner found it, so that a machine which sees other files at that path fails
 */
record FileSupply(Location directory, FormatOptions format, boolean byPosition, InputChecks checks, RecordedInput input)
        implements Supply {
    @Override
    public Supply pinned(TransferContext context, Journal journal) throws IOException {
        return new FileSupply(
                directory, format, byPosition, checks, RecordedInput.find(directory, checks, context, journal));
    }

    @Override
    public ZoneId zone() {
        return format.zone();
    }

    @Override
    public boolean knowsInstants(Schema columns) {
        return input.files().stream()
                .allMatch(file -> file.imported()
                        && input.layoutOf(file)
                                .filter(layout -> instants(layout.schema()) >= instants(columns))
                                .isPresent());
    }

    @Override
    public Optional<Column> importedAs(Column column) {
        List<Optional<Column>> sources = input.files().stream()
                .map(file -> input.layoutOf(file).filter(layout -> file.imported()).stream()
                        .flatMap(layout -> layout.schema().columns().stream())
                        .filter(source -> source.name().equalsIgnoreCase(column.name())
                                && source.typeName().equals(column.typeName()))
                        .findFirst())
                .toList();
        return sources.stream()
                                .map(source -> source.map(Column::kind))
                                .distinct()
                                .count()
                        == 1
                ? sources.get(0)
                : Optional.empty();
    }

    private static long instants(Schema schema) {
        return schema.columns().stream()
                .filter(column -> column.kind() == Kind.INSTANT)
                .count();
    }

    @Override
    public RowReader open(Schema columns, TransferContext context, Consumer<String> notices) {
        FormatRegistry formats = new FormatRegistry(context.storage(), context.classLoader());
        Layout given = new Layout(columns, format);
        // Every file of a directory gives the same notice about its layout.
        Set<String> told = new HashSet<>();
        Consumer<String> once = notice -> {
            if (told.add(notice)) {
                notices.accept(notice);
            }
        };
        boolean oneFile =
                input.files().stream().filter(file -> file.length() > 0).count() == 1;
        return input.reader(file -> {
            Optional<Layout> recorded = input.layoutOf(file);
            RowReader reader = recorded.isEmpty()
                    ? formats.reader(file, given, notices)
                    : new RecordedLayout(file.location().parent(), recorded.get(), checks)
                            .reader(formats, context.storage(), file, given, byPosition, once);
            if (oneFile) {
                TextFormat.markAsWholeInput(reader);
            }
            return reader;
        });
    }
}

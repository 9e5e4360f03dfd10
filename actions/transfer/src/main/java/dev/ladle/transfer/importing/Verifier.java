package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.cursor.CheckColumn;
import dev.ladle.transfer.cursor.Cursor;
import dev.ladle.transfer.cursor.Replay;
import dev.ladle.transfer.cursor.Selection;
import dev.ladle.transfer.cursor.Window;
import dev.ladle.transfer.format.Formats;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.verify.Comparison;
import dev.ladle.transfer.verify.KeyRanges;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Compares a destination with the rows that its import should have brought by now. Those are staged as an import would
 * write them, so that what the format changes on purpose is no difference.
 */
final class Verifier {
    private final ImportPlan plan;
    private final Surroundings around;
    private final Storage storage;
    private final Cursors cursors;

    Verifier(ImportPlan plan, Surroundings around) {
        this.plan = plan;
        this.around = around;
        this.storage = around.site().storage();
        this.cursors = new Cursors(plan, around.journal(), around.site());
    }

    /** Uses the staging directory of a commit that the caller then discards. */
    Verification verify(Commit scratch, int listed) throws IOException {
        Location directory = plan.destination().directory();
        // Damaged files do not stop it, since its job is to tell which rows they lack.
        List<InputFile> published = RecordedInput.find(
                        directory, new InputChecks(false, true), around.site(), around.journal())
                .files();
        HiddenRecords records = new HiddenRecords(storage, directory);
        Formats formats = new Formats(storage, around.site().classLoader());
        List<InputFile> staged;
        Layout layout;
        KeyRanges ranges;
        try (Source source = Source.open(plan.connection(), plan.source(), around.site())) {
            layout = formats.continuing(
                    published,
                    records.newest().flatMap(HiddenRecord::layout),
                    new Layout(source.schema(), plan.format()));
            ranges = ranges(source);
            Staging staging = Staging.of(directory, scratch.id(), Publication.Style.ADD);
            Optional<Selection> due = plan.incremental().isPresent()
                    ? Optional.of(due(source, cursors.recordIn(records)))
                    : Optional.empty();
            Parts parts = new Parts(plan, around, staging, layout, Optional.empty());
            staged = parts.files(parts.read(source, due));
        }
        boolean versioned = plan.destination().mode() != Destination.Mode.MERGE
                && plan.incremental()
                        .filter(given -> given.mode() == Incremental.Mode.LAST_MODIFIED)
                        .isPresent();
        return new Comparison(layout.schema(), ranges, versioned)
                .of(
                        () -> formats.reader(staged, layout, around.site()::info),
                        () -> formats.reader(published, layout, around.site()::info),
                        listed);
    }

    /** The rows that the cursor has passed. Those that it still expects are not missing. */
    private Selection due(Source source, Optional<HiddenRecord> record) throws IOException {
        CheckColumn check = cursors.checkColumn(source);
        Cursor cursor = cursors.start(check, record).cursor();
        return Replay.of(source, Window.passedBy(cursor, check, cursors.seed(check)), List.of(), Optional.of(cursor));
    }

    /** By the merge key or the primary key. Without one in the files, a row is its own key. */
    private KeyRanges ranges(Source source) {
        Schema schema = source.schema();
        List<String> wanted = plan.destination().mergeKeys().isEmpty()
                ? source.primaryKey()
                : plan.destination().mergeKeys();
        List<Column> key = schema.columns().stream()
                .filter(column -> wanted.stream().anyMatch(column.name()::equalsIgnoreCase))
                .toList();
        if (key.isEmpty() || key.size() < wanted.size()) {
            return new KeyRanges(schema, schema.names(), Optional.empty());
        }
        Column first = key.get(0);
        Optional<KeyRanges.Span> span = Optional.empty();
        if (key.size() == 1 && (first.kind() == Kind.INT || first.kind() == Kind.LONG)) {
            span = source.min(first.name(), Condition.ALL)
                    .flatMap(low -> source.max(first.name(), Condition.ALL)
                            .map(high -> new KeyRanges.Span(Double.parseDouble(low), Double.parseDouble(high))));
        }
        return new KeyRanges(schema, key.stream().map(Column::name).toList(), span);
    }
}

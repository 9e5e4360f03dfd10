package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.Bound;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.cursor.PassedRowQueries;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.cursor.index.EntrySet;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.RowCondition;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.verify.ChecksumComparison;
import dev.ladle.transfer.verify.KeyBuckets;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Compares a destination with the rows that its import should have brought by now. Those are staged as an import would
 * write them, so that what the format changes on purpose is no difference.
 */
final class DirectoryVerifier {
    private final ImportPlan plan;
    private final Surroundings around;
    private final Storage storage;
    private final Cursors cursors;

    DirectoryVerifier(ImportPlan plan, Surroundings around) {
        this.plan = plan;
        this.around = around;
        this.storage = around.site().storage();
        this.cursors = new Cursors(plan, around.journal(), around.site());
    }

    /** Uses the staging directory of a commit that the caller then discards. */
    Verification verify(Lease lease, Commit scratch, int listed) throws IOException {
        Location directory = plan.destination().directory();
        // Damaged files do not stop it, since its job is to tell which rows they lack.
        List<InputFile> published = RecordedInput.find(
                        directory, new InputChecks(false, true), around.site(), around.journal())
                .files();
        ManifestFiles records = new ManifestFiles(storage, directory);
        FormatRegistry formats = new FormatRegistry(storage, around.site().classLoader());
        List<InputFile> staged;
        Parts parts;
        ChecksumComparison comparison;
        try (SourceSession source = SourceSession.open(plan.connection(), plan.source(), around.site())) {
            Layout layout = formats.continuing(
                    published,
                    records.newest().flatMap(CommitManifest::layout),
                    new Layout(source.schema(), plan.format()));
            comparison = comparison(source, layout);
            Optional<RowSelection> due = plan.incremental().isPresent()
                    ? Optional.of(due(
                            cursors.context(source, around.limits(), lease),
                            cursors.recordIn(records),
                            CheckValueRanges.above(Bound.LOWEST),
                            false))
                    : Optional.empty();
            StagingDirectory staging = StagingDirectory.of(directory, scratch.id(), PublishPlan.Style.ADD);
            parts = new Parts(plan, around, staging, layout, Optional.empty());
            staged = parts.files(parts.read(source, due));
        }
        return comparison.of(() -> parts.reader(staged), () -> parts.reader(published), listed, checksum -> {});
    }

    /** Stages the due rows with some check values that the published files lack. */
    List<PartWork.Result> missingRows(
            CursorContext context, Parts parts, CheckValueRanges values, List<InputFile> published) throws IOException {
        SourceSession source = context.source();
        List<InputFile> staged =
                parts.files(parts.read(source, Optional.of(due(context, Optional.empty(), values, true))));
        EntrySet.Builder found = new EntrySet.Builder();
        Verification result = comparison(source, parts.layout())
                .of(
                        () -> parts.reader(staged),
                        () -> parts.reader(published),
                        1,
                        checksum -> found.add(entry(checksum)));
        // Where whole rows are the keys, a row that has changed since it was delivered looks like a missing one.
        if (result.key().equals(parts.layout().schema().names())
                && !result.key().equals(source.primaryKey())
                && result.findings().containsKey(Verification.Difference.ONLY_IN_DESTINATION)) {
            return List.of();
        }
        EntrySet missing = new EntrySet(found.build());
        List<String> names = parts.layout().schema().names();
        Fingerprinter checksums = new Fingerprinter(names, names);
        return List.of(parts.write(parts.reader(staged), row -> missing.take(entry(checksums.of(row)))));
    }

    private static IndexEntry entry(long checksum) {
        return new IndexEntry(0, checksum, IndexEntry.ANY_CONTENT, 0);
    }

    private ChecksumComparison comparison(SourceSession source, Layout layout) {
        boolean versioned = plan.destination().mode() != DirectoryTarget.Mode.MERGE
                && plan.incremental()
                        .filter(given -> given.mode() == IncrementalOptions.Mode.LAST_MODIFIED)
                        .isPresent();
        return new ChecksumComparison(layout.schema(), ranges(source), versioned);
    }

    private RowSelection due(
            CursorContext context, Optional<CommitManifest> record, CheckValueRanges values, boolean deliveredOnly)
            throws IOException {
        StartRules rules = new StartRules(cursors, context);
        return new PassedRowQueries(context, rules.cursorOfJob(record))
                .due(values.intersect(CheckValueRanges.above(rules.seed())), deliveredOnly);
    }

    /** By the merge key, the primary key, or a column named id. Without one in the files, a row is its own key. */
    private KeyBuckets ranges(SourceSession source) {
        Schema schema = source.schema();
        List<String> declared = plan.destination().mergeKeys().isEmpty()
                ? source.primaryKey()
                : plan.destination().mergeKeys();
        List<String> wanted = declared.isEmpty() ? List.of("id") : declared;
        List<Column> key = schema.columns().stream()
                .filter(column -> wanted.stream().anyMatch(column.name()::equalsIgnoreCase))
                .toList();
        if (key.isEmpty() || key.size() < wanted.size()) {
            return new KeyBuckets(schema, schema.names(), Optional.empty());
        }
        Column first = key.get(0);
        Optional<KeyBuckets.Span> span = Optional.empty();
        if (key.size() == 1 && (first.kind() == Kind.INT || first.kind() == Kind.LONG)) {
            span = source.min(first.name(), RowCondition.ALL)
                    .flatMap(low -> source.max(first.name(), RowCondition.ALL)
                            .map(high -> new KeyBuckets.Span(Double.parseDouble(low), Double.parseDouble(high))));
        }
        return new KeyBuckets(schema, key.stream().map(Column::name).toList(), span);
    }
}

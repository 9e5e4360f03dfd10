package dev.ladle.transfer.sqlsource;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.cursor.Bound;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.DeliveredWindow;
import dev.ladle.transfer.cursor.IncrementalRead;
import dev.ladle.transfer.cursor.PassedRowQueries;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.cursor.StartPosition;
import dev.ladle.transfer.cursor.WindowReplay;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.CommitSummary;
import dev.ladle.transfer.pipeline.DestinationContents;
import dev.ladle.transfer.pipeline.DestinationContents.StoredCheckpoint;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the rows of an incremental import: the new ones, those of an earlier commit, or those that are to be verified. */
record IncrementalPlanner(CommitLog log, CursorLookup cursors, CursorContext context, Source.Request request) {
    /** Selects the new rows and the late ones. A thorough run compares the whole index. */
    RowSelector forward(boolean thorough) throws IOException {
        StartRules rules = new StartRules(cursors, context);
        Optional<DestinationContents> contents = request.contents();
        StartPosition start = contents.isPresent() ? rules.in(contents.get()) : rules.byJobStore();
        IncrementalRead read = new IncrementalRead(context, start);
        try {
            RowSelection selection = read.select(thorough);
            boolean reported = request.scratch().isPresent();
            long assumedBytes = reported ? 0 : read.assumeDelivered(selection);
            RowSelector.Checkpointer checkpointer = (rows, reports, storage) -> {
                if (rows > 0 && contents.isPresent()) {
                    new DuplicateRowGuard(cursors, context).requireNoEqualRows(start, contents.get(), rows);
                }
                long bytesHashed = assumedBytes;
                for (SqlSplit.Report report : reported ? reports : List.<SqlSplit.Report>of()) {
                    report.forEachEntry(storage, read::delivered);
                    bytesHashed += report.bytesHashed();
                }
                IncrementalRead.Outcome outcome = read.finish(bytesHashed);
                return checkpoint(
                        Optional.of(outcome.cursor()),
                        Optional.of(outcome.window()),
                        outcome.window().ranges(),
                        true);
            };
            return new RowSelector(Optional.of(selection), checkpointer, read);
        } catch (IOException | RuntimeException e) {
            try (read) {
                throw e;
            }
        }
    }

    /** Selects the rows of an earlier commit's window again. */
    RowSelector replay(CommitRecord earlier) throws IOException {
        Optional<CursorState> cursor = own().flatMap(CursorLookup::stateOf)
                .filter(any -> cursors.inline())
                .or(cursors::stored);
        CommitRecord first =
                CommitSummary.of(earlier).replayOf().flatMap(log::find).orElse(earlier);
        List<CommitRecord> later = log.after(first).stream()
                .filter(next -> CommitSummary.of(next).replayOf().isEmpty())
                .toList();
        WindowReplay replay = replayOf(earlier, later);
        DeliveredWindow window = replay.window();
        CheckValueRanges read = window.ranges().minus(replay.present());
        context.monitor().info("The files of commit " + earlier.id() + " are gone; reading its window again");
        return fixed(replay.select(context, cursor), rows -> {
            if (rows != first.rows() && read.equals(window.ranges())) {
                context.monitor()
                        .warn("The window first held " + first.rows() + " rows and now holds " + rows + ": "
                                + Math.abs(first.rows() - rows)
                                + (rows < first.rows()
                                        ? " have since been deleted or changed in the source."
                                        : " have since been added to the source."));
            }
            return checkpoint(cursor, Optional.of(window), read, false);
        });
    }

    /** See {@link SqlSource.Rows#PASSED}. */
    RowSelector passed() throws IOException {
        return fixed(due(own(), CheckValueRanges.above(Bound.LOWEST), false), rows -> Optional.empty());
    }

    /** See {@link SqlSource.Rows#DELIVERED}. */
    RowSelector delivered() throws IOException {
        // If the job has delivered to another directory since, late rows from this one's ranges may be there instead.
        Optional<String> here = Optional.of(request.destination().name());
        boolean wentOnElsewhere = log.moves(cursors.name().orElseThrow()).stream()
                .dropWhile(move -> move.destination().equals(here))
                .dropWhile(move -> !move.destination().equals(here))
                .anyMatch(move -> move.rows() > 0);
        return fixed(
                due(Optional.empty(), wentOnElsewhere ? CheckValueRanges.NONE : covered(), true),
                rows -> checkpoint(cursors.stored(), Optional.empty(), CheckValueRanges.NONE, false));
    }

    private RowSelection due(Optional<StoredCheckpoint> own, CheckValueRanges values, boolean deliveredOnly)
            throws IOException {
        StartRules rules = new StartRules(cursors, context);
        return new PassedRowQueries(context, rules.cursorOfJob(own))
                .due(values.intersect(CheckValueRanges.above(rules.seed())), deliveredOnly);
    }

    /** Leaves out the rows that a new cursor or a lower last value has since brought back into the destination. */
    private WindowReplay replayOf(CommitRecord earlier, List<CommitRecord> later) {
        DeliveredWindow window = CursorLookup.windowOf(earlier).orElseThrow();
        List<DeliveredWindow> following = windowsOf(later.stream());
        if (own().isEmpty()) {
            return new WindowReplay(window, following, CheckValueRanges.NONE, false);
        }
        Predicate<CommitRecord> stillThere = commit ->
                request.contents().orElseThrow().generationOf(commit).equals(own().map(StoredCheckpoint::generation));
        // Replays of other windows are not among the later commits, so they show only in the covered values.
        boolean coveredAnew = !stillThere.test(earlier)
                && !covered().intersect(window.ranges()).isEmpty();
        List<DeliveredWindow> brought = windowsOf(later.stream().filter(stillThere));
        CheckValueRanges present = brought.stream()
                .map(next -> next.rangesReadAgain(window))
                .reduce(coveredAnew ? covered() : CheckValueRanges.NONE, CheckValueRanges::union);
        return new WindowReplay(window, following, present, brought.stream().anyMatch(DeliveredWindow::nulls));
    }

    private static List<DeliveredWindow> windowsOf(Stream<CommitRecord> commits) {
        return commits.flatMap(commit -> CursorLookup.windowOf(commit).stream()).toList();
    }

    private Optional<StoredCheckpoint> own() {
        return request.contents().flatMap(DestinationContents::own);
    }

    private CheckValueRanges covered() {
        return own().map(CursorLookup::coverageOf).orElse(CheckValueRanges.NONE);
    }

    private Optional<Checkpoint> checkpoint(
            Optional<CursorState> cursor, Optional<DeliveredWindow> window, CheckValueRanges read, boolean moves) {
        return Optional.of(new Checkpoint(
                cursor.flatMap(CursorState::lastValue),
                cursor.map(Json::tree),
                window.map(Json::tree),
                Optional.of(Json.tree(covered().union(read))),
                moves));
    }

    /** A selection that adds nothing to the cursor's index. */
    private static RowSelector fixed(RowSelection selection, LongFunction<Optional<Checkpoint>> afterRows) {
        return new RowSelector(Optional.of(selection), (rows, reports, storage) -> afterRows.apply(rows), () -> {});
    }
}

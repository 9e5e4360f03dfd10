package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.IncrementalRead;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Imports into a {@link Sink}. Rows show as they are written, and a failure leaves those that were: the cursor moves
 * only once all are acknowledged, so the next run writes them again.
 *
 * <p>The intent is recorded after the last acknowledgement. An intended commit is therefore always finished, one that
 * is only begun is always given up, and no outcome is unknown. Like a merge, a rerun goes forward from the cursor.
 */
public final class SinkImporter {
    private final TransferContext context;
    private final Workers workers;
    private final Journal journal;
    private final CursorLimits limits;

    public SinkImporter(TransferContext context, Workers workers, Journal journal, CursorLimits limits) {
        this.context = context;
        this.workers = workers;
        this.journal = journal;
        this.limits = limits;
    }

    /**
     * Imports, unless the journal's author has done so in this pass.
     *
     * @param prepare runs once the sink is this import's alone
     */
    public ImportResult run(SinkPlan plan, Runnable prepare) throws IOException {
        Cursors cursors = new Cursors(plan.route(), journal, context);
        try (Lease lease = journal.lease(plan.sink().name(), cursors.name())) {
            lease.untidy().forEach(left -> settle(left, lease));
            Optional<Commit> made = journal.lastOfPass(plan.sink().name(), cursors.name());
            if (made.isPresent()) {
                context.info("Commit " + made.get().id() + " has already imported these "
                        + made.get().rows() + " rows; nothing is read");
                return result(made.get());
            }
            prepare.run();
            return result(commit(plan, cursors, lease));
        }
    }

    private Commit commit(SinkPlan plan, Cursors cursors, Lease lease) throws IOException {
        String id = lease.begin().id();
        try {
            Written written = write(plan, cursors, lease);
            lease.intend(
                    id,
                    written.rows(),
                    Json.write(new Detail(Detail.VERSION, written.cursor().flatMap(CursorState::lastValue))),
                    written.cursor().filter(kept -> cursors.name().isPresent()).map(Cursors::toStore));
        } catch (IOException | RuntimeException failure) {
            try {
                settle(journal.find(id).orElseThrow(), lease);
            } catch (RuntimeException unsettled) {
                failure.addSuppressed(unsettled);
            }
            throw failure;
        }
        Commit intended = journal.find(id).orElseThrow();
        settle(intended, lease);
        return intended;
    }

    private static void settle(Commit commit, Lease lease) {
        switch (commit.state()) {
            case INTENDED, DONE -> lease.done(commit.id());
            case BEGUN, FAILED, UNKNOWN -> lease.failed(commit.id());
        }
        lease.tidied(commit.id());
    }

    private Written write(SinkPlan plan, Cursors cursors, Lease lease) throws IOException {
        Instant begun = Instant.now();
        try (SourceSession source = SourceSession.open(plan.connection(), plan.source(), context)) {
            source.requireSqoopParity(plan.zone(), false);
            if (plan.incremental().isEmpty()) {
                return new Written(read(plan, source, Optional.empty(), begun), Optional.empty());
            }
            CursorContext context = cursors.context(source, limits, lease);
            try (IncrementalRead read = new IncrementalRead(context, new StartRules(cursors, context).byJournal())) {
                RowSelection selection = read.select(false);
                // A sink's tasks have no directory in which to list their rows.
                long bytesHashed = read.assumeDelivered(selection);
                List<SinkWork.Result> parts =
                        selection.selectsNothing() ? List.of() : read(plan, source, Optional.of(selection), begun);
                return new Written(parts, Optional.of(read.finish(bytesHashed).cursor()));
            }
        }
    }

    private List<SinkWork.Result> read(
            SinkPlan plan, SourceSession source, Optional<RowSelection> selection, Instant begun) throws IOException {
        plan.sink().admit(source, selection);
        List<KeyRangeSplit> splits = SplitWork.splits(source, selection);
        if (splits.isEmpty()) {
            return List.of();
        }
        Function<KeyRangeSplit, SinkWork.Input> input =
                split -> new SinkWork.Input(split, source.schema(), plan.sink(), selection, begun);
        return new SinkWork().runAll(source, splits, input, workers, context);
    }

    private static ImportResult result(Commit commit) {
        Detail detail = Json.readStored(commit.detail(), Detail.class, Detail.VERSION, "Commit " + commit.id());
        return new ImportResult(commit.rows(), 0, 0, detail.lastValue());
    }

    private record Written(List<SinkWork.Result> parts, Optional<CursorState> cursor) {
        long rows() {
            return parts.stream().mapToLong(SinkWork.Result::written).sum();
        }
    }

    record Detail(int version, Optional<String> lastValue) {
        static final int VERSION = 1;
    }
}

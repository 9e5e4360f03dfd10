package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.DeliveredWindow;
import dev.ladle.transfer.cursor.IncrementalRead;
import dev.ladle.transfer.cursor.StartPosition;
import dev.ladle.transfer.cursor.WindowReplay;
import dev.ladle.transfer.source.SourceSession;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the rows that are due from one source: all, the new ones, those of an earlier window, or the missing ones. */
final class Intake {
    private final Surroundings around;
    private final SourceSession source;
    private final Parts parts;
    private final Cursors cursors;
    private final Lease lease;
    private final Contents directory;

    Intake(Surroundings around, SourceSession source, Parts parts, Cursors cursors, Lease lease, Contents directory) {
        this.around = around;
        this.source = source;
        this.parts = parts;
        this.cursors = cursors;
        this.lease = lease;
        this.directory = directory;
    }

    Delivery all() throws IOException {
        return new Delivery(
                parts.read(source, Optional.empty()), CheckValueRanges.NONE, Optional.empty(), Optional.empty());
    }

    /** Reads the new rows and the late ones; if thorough, at any depth. */
    Delivery forward(boolean thorough) throws IOException {
        CursorContext context = context();
        StartPosition start = new StartRules(cursors, context).in(directory);
        try (IncrementalRead read = new IncrementalRead(context, start)) {
            List<PartWork.Result> results = parts.read(source, Optional.of(read.select(thorough)));
            DuplicateRowGuard guard = new DuplicateRowGuard(cursors, context);
            if (!results.isEmpty() && guard.needsFiles(start, directory)) {
                guard.requireNoEqualRows(
                        parts.compareWholeRows(results, directory.landing().files()));
            }
            for (PartWork.Result part : results) {
                parts.forEachEntry(part, read::delivered);
            }
            IncrementalRead.Outcome outcome = read.finish(
                    results.stream().mapToLong(PartWork.Result::bytesHashed).sum());
            return new Delivery(
                    results, outcome.window().ranges(), Optional.of(outcome.window()), Optional.of(outcome.cursor()));
        }
    }

    /** Reads the window of an earlier commit again. The cursor stays where it is. */
    Delivery again(Commit earlier) throws IOException {
        Journal journal = around.journal();
        DirectoryIntent receipt = DirectoryIntent.of(earlier);
        Optional<CursorState> cursor = directory
                .own()
                .flatMap(CommitManifest::readCursor)
                .filter(beside -> cursors.inline())
                .or(cursors::stored);
        Commit first = receipt.replayOf().flatMap(journal::find).orElse(earlier);
        List<DirectoryIntent> later = first.cursor().isEmpty()
                ? List.of()
                : journal.after(first).stream()
                        .map(DirectoryIntent::of)
                        .filter(next -> next.replayOf().isEmpty())
                        .toList();
        WindowReplay replay = replay(receipt, later);
        around.site().info("The files of commit " + earlier.id() + " are gone; reading its window again");
        Delivery delivery = new Delivery(
                parts.read(source, Optional.of(replay.select(context(), cursor))),
                replay.window().ranges().minus(replay.present()),
                receipt.window(),
                cursor);
        if (delivery.rows() != first.rows()
                && delivery.read().equals(replay.window().ranges())) {
            around.site()
                    .warn("The window first held " + first.rows() + " rows and now holds " + delivery.rows() + ": "
                            + Math.abs(first.rows() - delivery.rows())
                            + (delivery.rows() < first.rows()
                                    ? " have since been deleted or changed in the source."
                                    : " have since been added to the source."));
        }
        return delivery;
    }

    /** Reads the rows that the cursor has delivered into this directory, and that its files lack. */
    Delivery missing(DirectoryVerifier verifier) throws IOException {
        // A later directory may hold late rows from this one's ranges.
        Optional<String> here = Optional.of(cursors.route().destination());
        boolean wentOnElsewhere = around.journal().moves(cursors.name().orElseThrow()).stream()
                .dropWhile(move -> move.destination().equals(here))
                .dropWhile(move -> !move.destination().equals(here))
                .anyMatch(move -> move.rows() > 0);
        CheckValueRanges covered = directory
                .own()
                .filter(any -> !wentOnElsewhere)
                .map(CommitManifest::covered)
                .orElse(CheckValueRanges.NONE);
        return new Delivery(
                verifier.missingRows(
                        context(), parts, covered, directory.landing().files()),
                CheckValueRanges.NONE,
                Optional.empty(),
                cursors.stored());
    }

    private CursorContext context() {
        return cursors.context(source, around.limits(), lease);
    }

    /** Leaves out what has come back into the directory since, by a fresh start or a lower last value. */
    private WindowReplay replay(DirectoryIntent receipt, List<DirectoryIntent> later) {
        DeliveredWindow window = receipt.window().orElseThrow();
        List<DeliveredWindow> following =
                later.stream().flatMap(next -> next.window().stream()).toList();
        if (directory.own().isEmpty()) {
            return new WindowReplay(window, following, CheckValueRanges.NONE, false);
        }
        CommitManifest beside = directory.own().get();
        // Other windows that were read again are not among the later ones, and show only in what is covered.
        boolean coveredAnew = !beside.generation().equals(receipt.publication().generation())
                && !beside.covered().intersect(window.ranges()).isEmpty();
        List<DeliveredWindow> brought = later.stream()
                .filter(next -> next.publication().generation().equals(beside.generation()))
                .flatMap(next -> next.window().stream())
                .toList();
        CheckValueRanges present = brought.stream()
                .map(next -> next.takenAgain(window))
                .reduce(coveredAnew ? beside.covered() : CheckValueRanges.NONE, CheckValueRanges::union);
        return new WindowReplay(window, following, present, brought.stream().anyMatch(DeliveredWindow::nulls));
    }
}

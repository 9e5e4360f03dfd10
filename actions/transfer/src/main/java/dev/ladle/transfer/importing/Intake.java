package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.Cursor;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.IncrementalRead;
import dev.ladle.transfer.cursor.Ranges;
import dev.ladle.transfer.cursor.Replay;
import dev.ladle.transfer.cursor.Start;
import dev.ladle.transfer.cursor.Window;
import dev.ladle.transfer.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the rows that are due from one source: all, the new ones, those of an earlier window, or the missing ones. */
final class Intake {
    private final Surroundings around;
    private final Source source;
    private final Parts parts;
    private final Cursors cursors;
    private final Lease lease;
    private final Contents directory;

    Intake(Surroundings around, Source source, Parts parts, Cursors cursors, Lease lease, Contents directory) {
        this.around = around;
        this.source = source;
        this.parts = parts;
        this.cursors = cursors;
        this.lease = lease;
        this.directory = directory;
    }

    Delivery all() throws IOException {
        return new Delivery(parts.read(source, Optional.empty()), Ranges.NONE, Optional.empty(), Optional.empty());
    }

    /** Reads the new rows and the late ones; if thorough, at any depth. */
    Delivery forward(boolean thorough) throws IOException {
        CursorContext context = context();
        Start start = new StartRules(cursors, context).in(directory);
        try (IncrementalRead read = new IncrementalRead(context, start)) {
            List<PartWork.Result> results = parts.read(source, Optional.of(read.select(thorough)));
            RepeatGuard guard = new RepeatGuard(cursors, context);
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
        Receipt receipt = Receipt.of(earlier);
        Optional<Cursor> cursor = directory
                .own()
                .flatMap(HiddenRecord::readCursor)
                .filter(beside -> cursors.inline())
                .or(cursors::stored);
        Commit first = receipt.replayOf().flatMap(journal::find).orElse(earlier);
        List<Receipt> later = first.cursor().isEmpty()
                ? List.of()
                : journal.after(first).stream()
                        .map(Receipt::of)
                        .filter(next -> next.replayOf().isEmpty())
                        .toList();
        Replay replay = replay(receipt, later);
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
    Delivery missing(Verifier verifier) throws IOException {
        // A later directory may hold late rows from this one's ranges.
        Optional<String> here = Optional.of(cursors.route().destination());
        boolean wentOnElsewhere = around.journal().moves(cursors.name().orElseThrow()).stream()
                .dropWhile(move -> move.destination().equals(here))
                .dropWhile(move -> !move.destination().equals(here))
                .anyMatch(move -> move.rows() > 0);
        Ranges covered = directory
                .own()
                .filter(any -> !wentOnElsewhere)
                .map(HiddenRecord::covered)
                .orElse(Ranges.NONE);
        return new Delivery(
                verifier.missingRows(
                        context(), parts, covered, directory.landing().files()),
                Ranges.NONE,
                Optional.empty(),
                cursors.stored());
    }

    private CursorContext context() {
        return cursors.context(source, around.limits(), lease);
    }

    /** Leaves out what has come back into the directory since, by a fresh start or a lower last value. */
    private Replay replay(Receipt receipt, List<Receipt> later) {
        Window window = receipt.window().orElseThrow();
        List<Window> following =
                later.stream().flatMap(next -> next.window().stream()).toList();
        if (directory.own().isEmpty()) {
            return new Replay(window, following, Ranges.NONE, false);
        }
        HiddenRecord beside = directory.own().get();
        // Other windows that were read again are not among the later ones, and show only in what is covered.
        boolean coveredAnew = !beside.generation().equals(receipt.publication().generation())
                && !beside.covered().intersect(window.ranges()).isEmpty();
        List<Window> brought = later.stream()
                .filter(next -> next.publication().generation().equals(beside.generation()))
                .flatMap(next -> next.window().stream())
                .toList();
        Ranges present = brought.stream()
                .map(next -> next.takenAgain(window))
                .reduce(coveredAnew ? beside.covered() : Ranges.NONE, Ranges::union);
        return new Replay(window, following, present, brought.stream().anyMatch(Window::nulls));
    }
}

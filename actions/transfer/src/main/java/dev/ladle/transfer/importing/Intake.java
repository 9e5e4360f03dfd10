package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.cursor.Advance;
import dev.ladle.transfer.cursor.CheckColumn;
import dev.ladle.transfer.cursor.Cursor;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.Ranges;
import dev.ladle.transfer.cursor.Replay;
import dev.ladle.transfer.cursor.Selection;
import dev.ladle.transfer.cursor.Window;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the rows that are due from one source: all, the new ones, or those of an earlier window. */
final class Intake {
    private final ImportPlan plan;
    private final Source source;
    private final Parts parts;
    private final Cursors cursors;
    private final Site site;

    Intake(ImportPlan plan, Source source, Parts parts, Cursors cursors, Site site) {
        this.plan = plan;
        this.source = source;
        this.parts = parts;
        this.cursors = cursors;
        this.site = site;
    }

    Delivery all() throws IOException {
        return new Delivery(parts.read(source, Optional.empty()), Ranges.NONE, Optional.empty(), Optional.empty());
    }

    Delivery forward(Optional<HiddenRecord> record, CursorLimits limits) throws IOException {
        CheckColumn check = cursors.checkColumn(source);
        Advance advance = new Advance(source, check, cursors.start(check, record), limits, site);
        List<PartWork.Result> results =
                advance.nothingNew() ? List.of() : parts.read(source, Optional.of(advance.selection()));
        for (PartWork.Result part : results) {
            advance.add(parts.tally(part));
        }
        Advance.Outcome outcome = advance.finish(() -> Route.of(plan).openUncommitted(site));
        return new Delivery(
                results, advance.selection().whole(), Optional.of(outcome.window()), Optional.of(outcome.cursor()));
    }

    /** Reads the window of an earlier commit again. The cursor stays where it is. */
    Delivery again(Commit earlier, Optional<HiddenRecord> record, Journal journal) throws IOException {
        Receipt receipt = Receipt.of(earlier);
        Window window = receipt.window().orElseThrow();
        Optional<Cursor> cursor = record.flatMap(HiddenRecord::cursor)
                .filter(beside -> cursors.inline())
                .or(cursors::stored);
        Commit first = receipt.replayOf().flatMap(journal::find).orElse(earlier);
        List<Receipt> later = first.cursor().isEmpty()
                ? List.of()
                : journal.after(first).stream()
                        .map(Receipt::of)
                        .filter(next -> next.replayOf().isEmpty())
                        .toList();
        Window due = record.map(beside -> stillDue(receipt, later, beside)).orElse(window);
        site.info("The files of commit " + earlier.id() + " are gone; reading its window again");
        Selection selection = Replay.of(source, due, windows(later.stream()), cursor);
        Delivery delivery =
                new Delivery(parts.read(source, Optional.of(selection)), due.ranges(), Optional.of(window), cursor);
        if (delivery.rows() != first.rows() && due.equals(window)) {
            site.warn("The window first held " + first.rows() + " rows and now holds " + delivery.rows() + ": "
                    + Math.abs(first.rows() - delivery.rows())
                    + (delivery.rows() < first.rows()
                            ? " have since been deleted or changed in the source."
                            : " have since been added to the source."));
        }
        return delivery;
    }

    /** A window less what has come back into the directory since, by a fresh start or a lower last value. */
    private static Window stillDue(Receipt receipt, List<Receipt> later, HiddenRecord beside) {
        Window window = receipt.window().orElseThrow();
        // Other windows that were read again are not among the later ones, and show only in what is covered.
        boolean coveredAnew = !beside.generation().equals(receipt.publication().generation())
                && !beside.covered().intersect(window.ranges()).isEmpty();
        Window due = coveredAnew ? window.less(beside.covered(), false) : window;
        for (Window brought : windows(
                later.stream().filter(next -> next.publication().generation().equals(beside.generation())))) {
            due = due.less(brought.ranges(), brought.nulls());
        }
        return due;
    }

    private static List<Window> windows(Stream<Receipt> receipts) {
        return receipts.flatMap(receipt -> receipt.window().stream()).toList();
    }
}

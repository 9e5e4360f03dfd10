package dev.ladle.transfer.cursor;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.work.Pause;
import dev.ladle.transfer.work.Site;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds how far an import may read without leaving a row behind for good. */
final class Horizon {
    private static final int PENDING_KEPT = 16;
    private static final int BLOCKERS_NAMED = 5;
    private static final BigDecimal MICROSECOND = new BigDecimal("0.000001");

    private final Source source;
    private final CheckColumn check;
    private final Start start;
    private final CursorLimits limits;
    private final Site site;

    Horizon(Source source, CheckColumn check, Start start, CursorLimits limits, Site site) {
        this.source = source;
        this.check = check;
        this.start = start;
        this.limits = limits;
        this.site = site;
    }

    /** Leaves the source in a snapshot that was taken after the bound. */
    Bound find() {
        Optional<BigDecimal> now =
                check.scale().dated() ? Optional.of(check.bound(source.now(check.name()))) : Optional.empty();
        Cut reach = check.byClock() ? Cut.after(now.orElseThrow()) : highestBelow(Cut.HIGHEST);
        Cut top = reach;
        if (start.remembered()) {
            top = withoutCrowdedToday(reach, now);
        } else if (now.isPresent()) {
            Optional<BigDecimal> newest = Optional.of(highestBelow(Cut.after(now.get())))
                    .filter(Cut::finite)
                    .map(Cut::value);
            BigDecimal writers = WritersClock.atLeast(check.scale(), now.get(), newest);
            top = check.scale() == Scale.DATE ? beforeOpenDay(reach, writers) : afterLastTie(reach, now.get(), newest);
            now = Optional.of(writers);
        }
        return pastTransactions(top, reach, now);
    }

    /** The clock is the one by which open transactions stamp their rows. */
    private Bound pastTransactions(Cut top, Cut reach, Optional<BigDecimal> now) {
        Optional<Obstacle> obstacle = Optional.empty();
        if (PostgresTransactions.applyTo(source.database())) {
            obstacle = onPostgres(top, now);
        } else if (InnoDb.appliesTo(source.database()) && now.isPresent()) {
            obstacle = InnoDb.oldestWriter(source.database())
                    .map(writer -> new Obstacle(
                            "the transaction of connection " + writer.connection(),
                            "",
                            Cut.before(check.scale().earlier(now.get(), writer.age())),
                            List.of()));
        }
        source.renewSnapshot();
        return obstacle.filter(found -> top.above(found.safe()))
                .map(found -> behind(found, top, reach))
                .orElseGet(() -> new Bound(top, reach.above(top), Cut.HIGHEST, top, List.of()));
    }

    /** A last value cannot stand inside a day. A merge may read that day again; else its rows wait until it is over. */
    private Cut beforeOpenDay(Cut reach, BigDecimal day) {
        if (check.byClock() && start.merged()) {
            return Cut.after(day);
        }
        long waiting = count(Cut.before(day).max(start.cursor().position()), reach);
        if (waiting > 0) {
            site.warn(
                    waiting + " rows have a date in " + check.name()
                            + " that may not be over where they are written. A last value could not tell them from those yet to come, so they wait for a later run. A saved job takes them at once.");
        }
        return stopAt(Cut.before(day));
    }

    /**
     * A last value cannot stand between rows that tie. In any zone, the writers' clock has left the newest value one tick
     * after a row showed it. Their next rows may still lie before this session's "now".
     */
    private Cut afterLastTie(Cut reach, BigDecimal now, Optional<BigDecimal> newest) {
        if (check.byClock() && check.scale() == Scale.INSTANT) {
            return start.merged() ? reach : Cut.before(now);
        }
        Optional<BigDecimal> last = check.byClock()
                ? newest
                : Optional.of(reach).filter(Cut::finite).map(Cut::value);
        if (last.filter(value -> WritersClock.mayShow(check.scale(), now, value))
                .isPresent()) {
            // A program may keep fewer digits than its column.
            Duration shown = Duration.ofMillis(Math.max(
                    1,
                    BigDecimal.ONE
                            .movePointRight(3 - Math.max(0, last.get().scale()))
                            .longValue()));
            Duration kept = source.tick(check.name());
            new Pause(site).sleep(kept.compareTo(shown) > 0 ? kept : shown);
        }
        return check.byClock()
                ? last.map(value -> Cut.before(value.add(leastStep()))).orElse(Cut.LOWEST)
                : reach;
    }

    /** A bound must lie this many seconds above a value for the database to see it there. */
    private BigDecimal leastStep() {
        return source.castsBounds(check.name())
                ? BigDecimal.valueOf(source.tick(check.name()).toNanos(), 9).max(MICROSECOND)
                : MICROSECOND;
    }

    private Cut highestBelow(Cut limit) {
        Ranges ahead = start.wanted().intersect(Ranges.between(start.cursor().position(), limit));
        return source.max(check.name(), check.within(ahead))
                .map(value -> Cut.after(check.bound(value)))
                .orElse(Cut.LOWEST);
    }

    private Cut stopAt(Cut limit) {
        return check.byClock() ? limit : highestBelow(limit);
    }

    /** A day that is still filling, and already has too many rows to list, waits until it is over. */
    private Cut withoutCrowdedToday(Cut top, Optional<BigDecimal> now) {
        boolean mayWait = limits.holdBack() && start.keeping() == Start.Keeping.LASTING && !start.merged();
        if (check.scale() != Scale.DATE || !mayWait) {
            return top;
        }
        Cut morning = Cut.before(now.orElseThrow());
        if (count(morning, top) <= limits.rememberedRows()) {
            return top;
        }
        site.warn("More than " + limits.rememberedRows() + " rows have today's date in " + check.name()
                + ", too many to tell from those yet to come. They wait for a run on a later day;"
                + " ladle.cursor.remembered-rows raises the limit.");
        return stopAt(morning);
    }

    private Optional<Obstacle> onPostgres(Cut top, Optional<BigDecimal> now) {
        List<PostgresTransactions.Open> open =
                new PostgresTransactions(source.database(), now.isPresent()).await(limits.patience(), new Pause(site));
        if (open.isEmpty()) {
            return Optional.empty();
        }
        List<String> ids = open.stream().map(PostgresTransactions.Open::id).toList();
        boolean prepared = open.stream().anyMatch(PostgresTransactions.Open::prepared);
        Cut safe = start.cursor().proven().max(oldestStart(open, now));
        List<Cursor.Pending> pending = new ArrayList<>();
        for (Cursor.Pending earlier : start.cursor().pending()) {
            if (!prepared && Collections.disjoint(earlier.transactions(), ids)) {
                safe = safe.max(earlier.bound());
            } else if (pending.size() < PENDING_KEPT - 1) {
                pending.add(earlier);
            }
        }
        pending.add(new Cursor.Pending(top, ids));
        boolean hidden = now.isPresent() && open.stream().anyMatch(PostgresTransactions.Open::startHidden);
        String advice = hidden ? " With the role pg_read_all_stats, only rows newer than it would be in doubt." : "";
        return Optional.of(new Obstacle(named(open), advice, safe, pending));
    }

    /** Rows flow past an open transaction for as long as the cursor can remember them. */
    private Bound behind(Obstacle obstacle, Cut top, Cut reach) {
        Cut safe = obstacle.safe();
        long unsure = count(safe, top);
        boolean holesSuffice = holesSuffice(safe, top, unsure);
        String open = "Still open: " + obstacle.who() + ".";
        if (holesSuffice || (start.remembered() && unsure <= limits.rememberedRows())) {
            site.info(open + " What it commits arrives with a later run.");
            return new Bound(top, reach.above(top), holesSuffice ? Cut.HIGHEST : safe, safe, obstacle.pending());
        }
        String doubt = open + " It may yet commit rows with a lower " + check.name();
        if (!limits.holdBack()) {
            site.warn(doubt + ", which may then be missed, as ladle.cursor.hold-back is off.");
            return new Bound(top, false, Cut.HIGHEST, top, List.of());
        }
        if (start.keeping() == Start.Keeping.UNTRIED) {
            throw new TransferException(doubt + " than " + unsure + " others, and in a new directory no later run is"
                    + " sure to bring what this one leaves. Run it again when that has ended, or set"
                    + " ladle.cursor.hold-back=false." + obstacle.advice());
        }
        if (unsure > 0) {
            site.warn(doubt + ", so " + unsure + " rows wait for a later run." + obstacle.advice());
        }
        return new Bound(stopAt(safe), true, safe, safe, obstacle.pending());
    }

    private Cut oldestStart(List<PostgresTransactions.Open> open, Optional<BigDecimal> now) {
        return open.stream()
                .map(each -> now.flatMap(clock -> each.ageAtMost()
                                .map(age -> Cut.before(check.scale().earlier(clock, age))))
                        .orElse(Cut.LOWEST))
                .reduce(Cut.HIGHEST, Cut::min);
    }

    /** Whether so few keys are missing that each gap is sure to be remembered. */
    private boolean holesSuffice(Cut from, Cut to, long rows) {
        if (check.scale() != Scale.INTEGER || !check.uniqueIn(source) || rows == 0) {
            return false;
        }
        BigDecimal first = from.finite()
                ? from.value().add(BigDecimal.ONE)
                : check.bound(source.min(check.name(), Condition.ALL).orElseThrow());
        BigDecimal missing = to.value().subtract(first).subtract(BigDecimal.valueOf(rows - 1));
        return missing.compareTo(BigDecimal.valueOf(start.remembered() ? limits.holes() : 1)) < 0;
    }

    private long count(Cut from, Cut to) {
        return source.count(check.within(Ranges.between(from, to)));
    }

    private static String named(List<PostgresTransactions.Open> open) {
        String first = open.stream()
                .limit(BLOCKERS_NAMED)
                .map(each -> each.prepared() ? each.description() : "the transaction in " + each.description())
                .collect(Collectors.joining(", "));
        return first + (open.size() > BLOCKERS_NAMED ? " and " + (open.size() - BLOCKERS_NAMED) + " more" : "");
    }

    /**
     * Transactions that are still open.
     *
     * @param safe they cannot commit a row below it
     */
    private record Obstacle(String who, String advice, Cut safe, List<Cursor.Pending> pending) {}

    /**
     * How far to read.
     *
     * @param heldBack whether rows above the top are left for a later run
     * @param unsettledFrom an open transaction may commit rows above this, so those that are read there must be listed
     */
    record Bound(Cut top, boolean heldBack, Cut unsettledFrom, Cut proven, List<Cursor.Pending> pending) {}
}

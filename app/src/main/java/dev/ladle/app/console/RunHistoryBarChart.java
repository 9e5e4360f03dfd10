package dev.ladle.app.console;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A bar for each run, oldest first.
 *
 * @param bars at least one
 */
public record RunHistoryBarChart(String title, ChartAxis scale, List<Bar> bars) {

    /** Few bars keep a modest width. */
    private static final int FEWEST_PLACES = 20;

    private static final double GAP = 0.14;

    /**
     * One run.
     *
     * @param shown the value in words
     * @param link to the run, if it was part of a workflow
     */
    public record Bar(Instant time, long value, String shown, StatusBadge state, Optional<PageLink> link) {

        public String description() {
            return DisplayFormat.second(time) + ": " + shown;
        }
    }

    static RunHistoryBarChart ofRows(List<Bar> bars) {
        return new RunHistoryBarChart("Rows per run", ChartAxis.ofCounts(greatest(bars), 4), bars);
    }

    static RunHistoryBarChart ofDurations(List<Bar> bars) {
        return new RunHistoryBarChart("Duration per run", ChartAxis.ofMillis(greatest(bars), 4), bars);
    }

    public String left(int index) {
        return DisplayFormat.percent((index + GAP) / places());
    }

    public String centre(int index) {
        return DisplayFormat.percent((index + 0.5) / places());
    }

    public String width() {
        return DisplayFormat.percent((1 - 2 * GAP) / places());
    }

    public String top(Bar bar) {
        return DisplayFormat.percent(1 - share(bar));
    }

    public String height(Bar bar) {
        return DisplayFormat.percent(share(bar));
    }

    /** Whether the bar carries its time. */
    public boolean labelled(int index) {
        int step = (int) Math.ceil(places() / 4.0);
        return index % step == 0;
    }

    /** The time of day where all runs fall on one day, and the day otherwise. */
    public String label(Bar bar) {
        Duration span =
                Duration.between(bars.get(0).time(), bars.get(bars.size() - 1).time());
        return span.toDays() < 2 ? DisplayFormat.clock(bar.time()) : DisplayFormat.day(bar.time());
    }

    /** A run that moved nothing still shows. */
    private double share(Bar bar) {
        return Math.max(0.012, scale.share(bar.value()));
    }

    private int places() {
        return Math.max(FEWEST_PLACES, bars.size());
    }

    private static long greatest(List<Bar> bars) {
        return bars.stream().mapToLong(Bar::value).max().orElse(0);
    }
}

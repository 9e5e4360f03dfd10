package dev.ladle.app.console;

import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * An axis from zero, with round ticks.
 *
 * @param top the first tick at or above the greatest value
 */
public record ChartAxis(long top, List<Tick> ticks) {

    private static final List<Long> ROUND_SECONDS =
            List.of(1L, 2L, 5L, 10L, 15L, 30L, 60L, 120L, 300L, 600L, 900L, 1800L, 3600L, 7200L, 21_600L, 43_200L);
    private static final long SECOND = 1000;
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** A mark on the axis, at a share of its length. */
    public record Tick(double share, String label) {}

    public static ChartAxis ofCounts(long greatest, int mostSteps) {
        return of(greatest, decimalStep(greatest, mostSteps), DisplayFormat::count);
    }

    public static ChartAxis ofMillis(long greatest, int mostSteps) {
        long step = greatest <= SECOND * mostSteps
                ? decimalStep(greatest, mostSteps)
                : ROUND_SECONDS.stream()
                        .map(seconds -> seconds * SECOND)
                        .filter(candidate -> candidate * mostSteps >= greatest)
                        .findFirst()
                        .orElseGet(() -> DAY * decimalStep(greatest / DAY + 1, mostSteps));
        return of(greatest, step, ChartAxis::time);
    }

    public double share(long value) {
        return Math.min(1, Math.max(0, (double) value / top));
    }

    private static ChartAxis of(long greatest, long step, LongFunction<String> label) {
        long steps = Math.max(1, (greatest + step - 1) / step);
        return new ChartAxis(
                steps * step,
                LongStream.rangeClosed(0, steps)
                        .mapToObj(index -> new Tick((double) index / steps, label.apply(index * step)))
                        .toList());
    }

    /** The least of 1, 2, 5, 10, 20 and so on that covers the value in so many steps. */
    private static long decimalStep(long greatest, int mostSteps) {
        for (long power = 1; ; power *= 10) {
            for (long factor : List.of(1L, 2L, 5L)) {
                if (factor * power * mostSteps >= greatest) {
                    return factor * power;
                }
            }
        }
    }

    private static String time(long millis) {
        return millis == 0
                ? "0"
                : DisplayFormat.duration(Duration.ofMillis(millis))
                        .replace(".0 s", " s")
                        .replaceFirst(" 0 (s|min)$", "");
    }
}

package dev.ladle.transfer.cursor;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * The {@code ladle.cursor.*} settings.
 *
 * @param overlap how far below the newest row {@code lastmodified} notices a change that keeps the check value
 * @param comparedRows how many older rows each run compares with the source, besides half as many of the newest
 * @param stopAtNulls whether rows with a NULL check value stop an import that has a last value but no cursor
 * @param landing whether a saved job's directory is meant to be emptied before each run, whatever its name
 */
public record CursorLimits(
        Duration overlap, int comparedRows, UncertainDeliveryPolicy doubt, boolean stopAtNulls, boolean landing) {
    public static final CursorLimits DEFAULT =
            new CursorLimits(Duration.ofMinutes(10), 200_000, UncertainDeliveryPolicy.STOP, true, false);
    public static final String LANDING = "ladle.cursor.landing-directory";

    public static CursorLimits of(Settings settings) {
        return new CursorLimits(
                Duration.ofSeconds(settings.number(
                        "ladle.cursor.overlap-seconds", DEFAULT.overlap.toSeconds(), 0, Integer.MAX_VALUE)),
                settings.number("ladle.cursor.compared-rows", DEFAULT.comparedRows, 1000, 10_000_000),
                settings.text(UncertainDeliveryPolicy.SETTING)
                        .map(CursorLimits::doubt)
                        .orElse(DEFAULT.doubt),
                settings.flag("ladle.cursor.hold-back", DEFAULT.stopAtNulls),
                settings.flag(LANDING, DEFAULT.landing));
    }

    private static UncertainDeliveryPolicy doubt(String given) {
        return Stream.of(UncertainDeliveryPolicy.values())
                .filter(answer -> answer.name().equalsIgnoreCase(given.strip()))
                .findFirst()
                .orElseThrow(() -> new LadleException(
                        UncertainDeliveryPolicy.SETTING + " is '" + given + "'. Give stop, skip or import"));
    }

    public CursorLimits withDoubtPolicy(UncertainDeliveryPolicy policy) {
        return new CursorLimits(overlap, comparedRows, policy, stopAtNulls, landing);
    }
}

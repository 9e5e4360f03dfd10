package dev.ladle.sqoop.host;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.DoubtPolicy;
import java.time.Duration;
import java.util.stream.Stream;

/** The settings on what incremental imports spend on late rows. */
final class CursorSettings {
    private CursorSettings() {}

    static CursorLimits limits(Settings settings) {
        CursorLimits usual = CursorLimits.DEFAULT;
        return new CursorLimits(
                Duration.ofSeconds(settings.number(
                        "ladle.cursor.overlap-seconds", usual.overlap().toSeconds(), 0, Integer.MAX_VALUE)),
                settings.number("ladle.cursor.compared-rows", usual.comparedRows(), 1000, 10_000_000),
                settings.text(DoubtPolicy.SETTING).map(CursorSettings::doubt).orElse(usual.doubt()),
                settings.flag("ladle.cursor.hold-back", usual.stopAtNulls()),
                settings.flag(CursorLimits.LANDING, usual.landing()));
    }

    private static DoubtPolicy doubt(String given) {
        return Stream.of(DoubtPolicy.values())
                .filter(answer -> answer.name().equalsIgnoreCase(given.strip()))
                .findFirst()
                .orElseThrow(() ->
                        new LadleException(DoubtPolicy.SETTING + " is '" + given + "'. Give stop, skip or import"));
    }
}

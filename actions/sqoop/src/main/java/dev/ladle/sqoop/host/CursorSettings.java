package dev.ladle.sqoop.host;

import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.cursor.CursorLimits;
import java.time.Duration;

/** The settings on what incremental imports spend on late rows. */
final class CursorSettings {
    private CursorSettings() {}

    static CursorLimits limits(Settings settings) {
        CursorLimits usual = CursorLimits.DEFAULT;
        return new CursorLimits(
                Duration.ofSeconds(count(
                        settings,
                        "ladle.cursor.overlap-seconds",
                        usual.overlap().toSeconds())),
                Duration.ofSeconds(count(
                        settings, "ladle.cursor.wait-seconds", usual.patience().toSeconds())),
                count(settings, "ladle.cursor.remembered-rows", usual.rememberedRows()),
                usual.holes(),
                settings.flag("ladle.cursor.hold-back", usual.holdBack()));
    }

    private static int count(Settings settings, String name, long otherwise) {
        return settings.number(name, otherwise, 0, Integer.MAX_VALUE);
    }
}

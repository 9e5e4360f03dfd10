package dev.ladle.transfer.format;

import dev.ladle.engine.settings.Settings;

/**
 * Which checks the reader of a directory makes against what imports have recorded there.
 *
 * @param files whether files that are missing or have changed stop the reader
 * @param layout whether the recorded layout takes precedence over the reader's flags
 */
public record ManifestCheckOptions(boolean files, boolean layout) {
    public static final ManifestCheckOptions ALL = new ManifestCheckOptions(true, true);

    /** The setting that turns off {@link #files}. */
    public static final String FILES = "ladle.input.check-files";

    /** The setting that turns off {@link #layout}. */
    public static final String LAYOUT = "ladle.input.recorded-layout";

    public static ManifestCheckOptions of(Settings settings) {
        return new ManifestCheckOptions(settings.flag(FILES, true), settings.flag(LAYOUT, true));
    }
}

package dev.ladle.engine.secrets;

import dev.ladle.secrets.SecretNameClassifier;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Decides which property values a read-only token may see. Any name may hold a password, so a value is shown only
 * if its name is one of Oozie's, Hadoop's or Ladle's own, or if it cannot be a password.
 */
public final class VisiblePropertyPolicy {
    private static final Pattern NAME = Pattern.compile("nameNode|jobTracker|resourceManager|queueName|user\\.name"
            + "|fs\\.defaultFS|fs\\.default\\.name|mapred\\.job\\.queue\\.name|mapreduce\\.job\\.queuename"
            + "|oozie\\.((wf|coord|bundle)\\.application\\.path|libpath|wf\\.rerun\\.skip\\.nodes)"
            + "|ladle\\.(runner|format|types)");

    private static final String DATE = "(19|20)\\d\\d([-/]?(0[1-9]|1[0-2])([-/]?[0-3]\\d)?)?";
    private static final String TIME = "[T ][0-2]\\d:[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?(Z|[+-]\\d\\d:?\\d\\d)?";

    /** A separator, a switch, a log level, a small number, or a date with or without a time. */
    private static final Pattern FORM = Pattern.compile(
            "[\\s/.,:=_-]{0,3}|(?i:true|false|yes|no|debug|info|warn|error)|-?\\d{1,3}|" + DATE + "(" + TIME + ")?");

    private static final Set<String> ZONES = ZoneId.getAvailableZoneIds();

    private VisiblePropertyPolicy() {}

    public static boolean isHarmless(String name, String value) {
        String text = value.strip();
        return !SecretNameClassifier.isSecret(name, value)
                && (NAME.matcher(name).matches() || FORM.matcher(text).matches() || ZONES.contains(text));
    }

    /** The values, sorted by name, with a mask for each that is not known to be harmless. */
    public static Map<String, String> only(Map<String, String> values) {
        Map<String, String> shown = new TreeMap<>(values);
        shown.replaceAll((name, value) -> isHarmless(name, value) ? value : SecretMasker.MASK);
        return shown;
    }
}

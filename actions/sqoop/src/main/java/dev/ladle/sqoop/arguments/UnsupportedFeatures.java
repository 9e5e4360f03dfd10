package dev.ladle.sqoop.arguments;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds what a command asks for that Ladle does not implement. */
public final class UnsupportedFeatures {
    /** These flags name plug-ins written against Sqoop's classes. Sqoop's own stand for behaviour that Ladle has. */
    private static final Map<Flag, Pattern> BUILT_IN_CLASSES = Map.of(
            Flag.CONNECTION_MANAGER, Pattern.compile("(org\\.apache|com\\.cloudera)\\.sqoop\\.manager\\.[\\w.]+"),
            Flag.VALIDATOR, validation("RowCountValidator"),
            Flag.VALIDATION_THRESHOLD, validation("AbsoluteValidationThreshold"),
            Flag.VALIDATION_FAILUREHANDLER, validation("AbortOnFailureHandler"));

    /** Settings that change which rows or values Sqoop moves, each with the values that leave them as they are. */
    private static final Map<String, String> HARMLESS_VALUES = Map.of(
            "org.apache.sqoop.credentials.loader.class", ".*\\.FilePasswordLoader",
            "sqoop.bigdecimal.format.string", "true",
            "oraoop.import.partitions", "",
            "oraoop.import.consistent.read.scn", "",
            "oraoop.import.omit.lobs.and.long", "false",
            "oraoop.template.table", "",
            "oraoop.partitioned", "false",
            "oraoop.export.merge", "false",
            "oraoop.update.key.extra.columns", "");

    private UnsupportedFeatures() {}

    public static void refuseAny(List<UnsupportedException> found) {
        if (!found.isEmpty()) {
            throw found.get(0);
        }
    }

    public static List<UnsupportedException> in(Map<String, String> settings) {
        return HARMLESS_VALUES.entrySet().stream()
                .filter(harmless -> !settings.getOrDefault(harmless.getKey(), "")
                        .matches("(?i)\\s*(" + harmless.getValue() + ")?\\s*"))
                .map(Map.Entry::getKey)
                .sorted()
                .map(name -> new UnsupportedException(
                        "sqoop setting " + name,
                        "Ladle does not support the setting " + name + ", and without it the result could differ"))
                .toList();
    }

    public static List<UnsupportedException> in(SqoopCommand command) {
        List<UnsupportedException> found = new ArrayList<>(in(command.generic().settings()));
        command.flags().forEach((flag, value) -> {
            Pattern builtIn = BUILT_IN_CLASSES.get(flag);
            if (flag.topic().support() == FlagGroup.Support.REFUSED) {
                found.add(flag(
                        flag.toString(),
                        ": it neither reads nor writes " + flag.topic().title()));
            } else if (builtIn != null && !builtIn.matcher(value.strip()).matches()) {
                found.add(flag(flag.toString(), " " + value + ": it cannot load Sqoop's plug-ins"));
            }
        });
        if (Flag.SCHEMA.belongsTo(command.tool()) && !command.trailing().isEmpty()) {
            found.add(connectorArgument(command.trailing().get(0), command.tool()));
        }
        return found;
    }

    private static UnsupportedException connectorArgument(Argument word, Tool tool) {
        String advice = FlagToken.of(word.text())
                .filter(spelling -> spelling.flag().belongsTo(tool))
                .map(spelling -> ". Move " + spelling.flag() + " before it")
                .orElse("");
        return flag(TypoDiagnosis.flagName(word.text()).orElse(word.place()), " after a lone --" + advice);
    }

    private static UnsupportedException flag(String name, String detail) {
        return new UnsupportedException("sqoop flag " + name, "Ladle does not support " + name + detail);
    }

    private static Pattern validation(String name) {
        return Pattern.compile("org\\.apache\\.sqoop\\.validation\\." + name);
    }
}

package dev.ladle.sqoop.options;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.secrets.VisiblePropertyPolicy;
import dev.ladle.secrets.SecretNameClassifier;
import dev.ladle.sqoop.arguments.FlagToken;
import dev.ladle.transfer.database.ConnectionOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the passwords in arguments, and shows commands without them. */
public final class ArgumentSecrets {

    private static final Pattern DEFINITION = Pattern.compile("(\\w[\\w.-]*)=(.+)", Pattern.DOTALL);

    private static final Pattern FLAG = Pattern.compile("--?(?!D)(\\w[\\w-]*)(?:=(.*))?", Pattern.DOTALL);

    private ArgumentSecrets() {}

    /**
     * Looks at words that have not been parsed, and knows a secret flag by its name. So it also serves a command that turns
     * out to be wrong, or whose connector is missing.
     */
    public static List<String> in(List<Argument> words) {
        List<String> secrets = new ArrayList<>();
        boolean awaited = false;
        for (Argument word : words) {
            String text = word.text();
            Matcher flag = FLAG.matcher(text);
            boolean secretFlag = flag.matches()
                    && (SecretNameClassifier.isSecret(flag.group(1))
                            || flag.group(1).equals(Flag.CONNECTION_PARAMS.name()));
            Matcher definition = DEFINITION.matcher(Argument.unquoted(text.replaceFirst("^--?D=?\\s*", "")));
            if (awaited && FlagToken.of(text).isEmpty()) {
                secrets.add(text);
            } else if (text.contains("jdbc:")) {
                secrets.addAll(inUrl(text.substring(text.indexOf("jdbc:")).replaceFirst("\"$", "")));
            } else if (definition.matches()
                    && SecretNameClassifier.isSecret(definition.group(1), definition.group(2))) {
                secrets.add(definition.group(2));
            }
            awaited = secretFlag && flag.group(2) == null;
            if (secretFlag && !awaited) {
                secrets.add(flag.group(2));
            }
        }
        return secrets.stream()
                .map(Argument::unquoted)
                .filter(secret -> !secret.isBlank())
                .toList();
    }

    /** A flag's value as it may be shown. */
    public static String shown(Flag flag, String value) {
        return flag.type() == FlagValueType.SECRET ? SecretMasker.MASK : withoutUrlSecrets(value);
    }

    /** A setting's or driver parameter's value as it may be shown. */
    public static String shown(String name, String value) {
        return SecretNameClassifier.isSecret(name, value) ? SecretMasker.MASK : withoutUrlSecrets(value);
    }

    /** One line for the tool, and one for each setting and flag. Words that were not understood are left out. */
    public static List<String> describe(SqoopCommand command) {
        return describe(command, command.generic().settings());
    }

    /** As {@link #describe}, without any setting's or driver parameter's value that is not known to be harmless. */
    public static List<String> describeRestricted(SqoopCommand command) {
        SqoopCommand restricted = command;
        for (Map.Entry<Flag, String> given : command.flags().entrySet()) {
            if (given.getKey().type() == FlagValueType.URL) {
                restricted = restricted.with(
                        given.getKey(), ConnectionOptions.of(given.getValue()).address());
            } else if (given.getKey().equals(Flag.CONNECTION_PARAMS)) {
                restricted = restricted.with(given.getKey(), SecretMasker.MASK);
            }
        }
        return describe(restricted, VisiblePropertyPolicy.only(command.generic().settings()));
    }

    private static List<String> describe(SqoopCommand command, Map<String, String> settings) {
        List<String> lines = new ArrayList<>(List.of("sqoop " + command.tool()));
        settings.entrySet().stream()
                .map(setting -> "  -D " + setting.getKey() + "=" + shown(setting.getKey(), setting.getValue()))
                .sorted()
                .forEach(lines::add);
        if (!command.generic().jars().isEmpty()) {
            lines.add(command.generic().jars().stream().collect(Collectors.joining(",", "  -libjars ", "")));
        }
        command.flags()
                .forEach((flag, value) -> lines.add("  " + flag + (flag.takesValue() ? " " + shown(flag, value) : "")));
        return lines;
    }

    private static String withoutUrlSecrets(String value) {
        String shown = value;
        for (String secret : value.strip().startsWith("jdbc:") ? inUrl(value.strip()) : List.<String>of()) {
            shown = shown.replace(secret, SecretMasker.MASK);
        }
        return shown;
    }

    private static List<String> inUrl(String url) {
        return ConnectionOptions.of(url).secrets();
    }
}

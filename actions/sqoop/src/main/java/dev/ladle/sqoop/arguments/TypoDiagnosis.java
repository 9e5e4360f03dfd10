package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Explains a word that the parser does not recognise. Such a word may be a password or part of one, so only what is
 * recognisably a flag's or tool's name is repeated.
 */
record TypoDiagnosis(ConnectorRegistry connectors) {
    private static final Pattern FLAG_NAME = Pattern.compile("-+([A-Za-z][\\w-]*)");
    private static final Pattern PASTED_DASH = Pattern.compile("^-?([\\p{Pd}\\u2212\\u00AD&&[^-]])");
    private static final Pattern PASTED_BLANK = Pattern.compile("([\\p{Z}\\p{Cf}&&[^ ]])");
    private static final Pattern PASTED_QUOTE = Pattern.compile("^([\\u2018-\\u201F])");

    LadleException unknownTool(Argument word) {
        String text = word.text();
        if (GenericArgumentsParser.isGeneric(text)
                || (FlagToken.of(text, connectors).isPresent()
                        && connectors.tool(bare(text)).isEmpty())) {
            return new ArgumentException(word, "the tool's name must come first. 'sqoop help' lists the tools");
        }
        List<String> tools = connectors.tools().stream().map(Tool::toString).toList();
        String problem = pasted(text)
                .or(() -> connectors
                        .tool(text.split("\\s", 2)[0])
                        .map(tool -> tool + " and what follows it are one argument. Give each word on its own"))
                .orElseGet(() -> "there is no tool" + (text.matches("[\\w-]+") ? " " + text : " of that name") + "."
                        + closest(bare(text), tools)
                                .map(name -> " Did you mean " + name + "?")
                                .orElse(" 'sqoop help' lists them"));
        return new ArgumentException(word, problem);
    }

    LadleException unexpected(Argument word, Tool tool, Optional<Flag> previous) {
        String text = word.text();
        String problem = pasted(text)
                .or(() -> misplaced(text, tool))
                .or(() -> misspelt(text, tool, previous))
                .orElseGet(() -> stray(tool, previous));
        return new ArgumentException(word, problem);
    }

    /** Curly quotes around a name or a condition were meant for the shell. In free text they may be meant as typed. */
    static void refusePastedQuotes(Argument word, Flag flag, String value) {
        FlagValueType type = flag.type();
        boolean free = type == FlagValueType.SECRET
                || (type == FlagValueType.CHAR && value.length() == 1)
                || (type == FlagValueType.TEXT && !flag.equals(Flag.WHERE) && !value.matches(".+[\\u2018-\\u201F]"));
        Optional<String> quote = free ? Optional.empty() : find(PASTED_QUOTE, value);
        if (quote.isPresent()) {
            throw new ArgumentException(
                    word,
                    "the value of " + flag + " starts with a curly quote (" + quote.get()
                            + "), as text pasted from a web page does. Type a straight quote");
        }
    }

    /** The name of a flag after a lone {@code --}, if it is safe to show. */
    static Optional<String> flagName(String text) {
        Matcher name = FLAG_NAME.matcher(text);
        boolean safe = name.lookingAt() && !mayEndInPassword(name.group(1));
        return safe ? Optional.of(name.group()) : Optional.empty();
    }

    private static Optional<String> pasted(String text) {
        String cause = "), as text pasted from a web page does. ";
        return find(PASTED_DASH, text)
                .map(code -> "it starts with a typographic dash (" + code + cause + "Type two hyphens")
                .or(() -> find(PASTED_QUOTE, text)
                        .map(code -> "it starts with a curly quote (" + code + cause + "Type a straight quote"))
                .or(() -> find(PASTED_BLANK, text)
                        .map(code -> "it holds a no-break or invisible space (" + code + cause + "Type it again"));
    }

    private static Optional<String> find(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find()
                ? Optional.of(
                        String.format(Locale.ROOT, "U+%04X", matcher.group(1).codePointAt(0)))
                : Optional.empty();
    }

    private Optional<String> misplaced(String text, Tool tool) {
        if (GenericArgumentsParser.isGeneric(text)) {
            return Optional.of("-D and Hadoop's other generic arguments must come straight after '" + tool + "'");
        }
        String first = text.strip().split("\\s", 2)[0];
        return FlagToken.of(first, connectors).map(FlagToken::flag).map(flag -> {
            if (!flag.belongsTo(tool)) {
                return tool + " does not take " + flag
                        + (tool.equals(Tool.JOB) ? ". A saved command's flags follow a lone --" : "");
            }
            return first.equals(text)
                    ? flag + " must follow a lone --, at the end of the command"
                    : flag + " and what is beside it are one argument. Give the flag and its value separately";
        });
    }

    private Optional<String> misspelt(String text, Tool tool, Optional<Flag> previous) {
        Matcher name = FLAG_NAME.matcher(text);
        if (!name.lookingAt()) {
            return Optional.empty();
        }
        if (name.group(1).matches("m\\d+")) {
            return Optional.of("there is no flag " + name.group() + ". Did you mean -" + name.group(1) + "?");
        }
        Optional<String> meant = closest(
                name.group(1), connectors.flagsOf(tool).stream().map(Flag::name).toList());
        // A value run together with its flag, as in -psecret, or the second half of a password with a blank in it.
        boolean risky =
                (previous.filter(flag -> flag.type() == FlagValueType.SECRET).isPresent() && meant.isEmpty())
                        || mayEndInPassword(name.group(1));
        return Optional.of(tool + " has no " + (risky ? "such flag" : "flag " + name.group()) + "."
                + meant.flatMap(connectors::flag)
                        .map(flag -> " Did you mean " + flag + "?")
                        .orElse(" 'sqoop help " + tool + "' lists its flags"));
    }

    /** Whether a password may have been typed straight after the flag's name, as in {@code -psecret}. */
    private static boolean mayEndInPassword(String name) {
        return name.matches("(?i)p.*|.*(pass|pwd).*");
    }

    private static String stray(Tool tool, Optional<Flag> previous) {
        return "expected a flag after "
                + previous.map(flag -> flag.takesValue()
                                ? flag + " and its value. A value that holds blanks needs quotes"
                                : flag + ", which takes no value")
                        .orElse("'" + tool + "'");
    }

    /** The name that is fewest edits away, or else one that shares its start with the typed text. */
    private static Optional<String> closest(String typed, List<String> names) {
        String lower = typed.toLowerCase(Locale.ROOT).replace('_', '-');
        LevenshteinDistance edits = new LevenshteinDistance(Math.max(1, Math.min(4, (lower.length() + 1) / 3)));
        return names.stream()
                .filter(name -> name.length() > 1 && edits.apply(lower, name) >= 0)
                .min(Comparator.<String>comparingInt(name -> edits.apply(lower, name))
                        .thenComparingInt(name -> -Arrays.mismatch(lower.toCharArray(), name.toCharArray())))
                .or(() -> names.stream()
                        .filter(name -> lower.length() > 2 && (name.startsWith(lower) || lower.startsWith(name)))
                        .min(Comparator.comparingInt(name -> Math.abs(name.length() - lower.length()))));
    }

    private static String bare(String text) {
        return text.replaceFirst("^-+", "");
    }
}

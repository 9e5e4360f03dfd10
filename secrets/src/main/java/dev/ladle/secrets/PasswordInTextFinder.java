package dev.ladle.secrets;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds passwords by the text around them: {@code password=...}, {@code //user:...@host} and Oracle's
 * {@code user/...@host}. People do not escape their passwords, so a separator ends one only if another parameter follows.
 */
public final class PasswordInTextFinder {
    /** For running text, where a blank or a closing quote ends a password. */
    public static final PasswordInTextFinder IN_TEXT = new PasswordInTextFinder(false);

    /** For a text that is one URL, whose password may hold blanks and quotes. */
    public static final PasswordInTextFinder IN_URL = new PasswordInTextFinder(true);

    private static final String REFERENCE = "\\$\\{[^}]{1,256}}";
    private static final Pattern ONLY_REFERENCE = Pattern.compile("['\"]?" + REFERENCE + "['\"]?");

    /** The start of a value inside which no separator counts. */
    private static final Pattern ENCLOSED = Pattern.compile(
            REFERENCE + "|\\{(?:[^}]{1,256}+|}}){0,16}+}|\"[^\"\\s][^\"\\n]{0,4095}\"|'[^'\\s][^'\\n]{0,4095}'");

    /** The ends of the schemes whose URLs commonly have a port, and an @ in their path. */
    private static final String PATH_SCHEMES = "(?:hdfs|viewfs|hcat|http|https)";

    private static final Pattern NEXT_PARAMETER = Pattern.compile("\\s*+[\\w.-]++\\s*+=|\\s|$");
    private static final String AFTER_CLOSING_QUOTE = ",;:.)]}>/";

    private final boolean wholeUrl;
    private final Pattern name;
    private final List<Pattern> logins;

    /** Where a {@code name=value} stands in a text. The value may be empty. */
    public record Parameter(TextSpan name, TextSpan value) {}

    private PasswordInTextFinder(boolean wholeUrl) {
        this.wholeUrl = wholeUrl;
        this.name = Pattern.compile("(?<![\\w.-])([\\w.-]++)" + (wholeUrl ? "\\s*+=" : "="));
        String any = wholeUrl ? "." : "\\S";
        // A password may hold an @ itself, so it runs to the last one before the URL's parameters.
        String password = "((?:(?![?;&]\\w++=)%1$s){1,256}|%1$s{1,256})@".formatted(any);
        String port = "(?:\\d{1,5}|" + REFERENCE + ")(?:[/;?,)'\"\\s]|$)";
        String user = "[^/:;?=\\[\\s]{1,128}";
        this.logins = List.of(
                Pattern.compile("://[^/:;?=\\[\\s]{0,128}:(?!" + port + ")" + password),
                // What looks like a port and a path is a password if a host follows it.
                Pattern.compile("://(?<!" + PATH_SCHEMES + "://)" + user + ":(\\d{1,5}[/;?,][^=\\s]{0,256})@"),
                // The paths of web addresses hold an @ as well, such as the ids of actions, but seldom in the first
                // name.
                Pattern.compile("https?://" + user + ":(\\d{1,5}[/;?,][^=/\\s]{0,256})@"),
                Pattern.compile("(?i)jdbc:oracle:[a-z0-9]{1,8}:[^/@\\s]{1,128}/(" + any + "{1,256})@"));
    }

    /** Where the passwords are. Where one may end at either of two places, there is a span for each. */
    public List<TextSpan> find(String text) {
        List<TextSpan> found = new ArrayList<>();
        if (text.contains("=")) {
            for (Parameter parameter : parameters(text, SecretNameClassifier::isSecret)) {
                TextSpan value = parameter.value();
                if (value.end() > value.start()
                        && SecretNameClassifier.isSecret(parameter.name().of(text), value.of(text))
                        && !ONLY_REFERENCE.matcher(value.of(text)).matches()) {
                    found.add(value);
                    addFirstPart(text, parameter, found);
                }
            }
        }
        if (text.contains("@")) {
            for (Pattern login : logins) {
                login.matcher(text).results().forEach(match -> found.add(new TextSpan(match.start(1), match.end(1))));
            }
        }
        return found;
    }

    /** The parameters whose names pass a test, in order. */
    public List<Parameter> parameters(String text, Predicate<String> wanted) {
        List<Parameter> parameters = new ArrayList<>();
        Matcher next = name.matcher(text);
        int from = 0;
        while (next.find(from)) {
            from = next.end();
            if (wanted.test(next.group(1))) {
                TextSpan value = new TextSpan(from, valueEnd(text, from, separators(text, next.start())));
                parameters.add(new Parameter(new TextSpan(next.start(), next.end(1)), value));
                from = value.end();
            }
        }
        return parameters;
    }

    /** In {@code PGPASSWORD=abc;psql} the password does end at the separator. */
    private static void addFirstPart(String text, Parameter parameter, List<TextSpan> found) {
        TextSpan value = parameter.value();
        String separators = separators(text, parameter.name().start());
        for (int at = enclosedEnd(text, value.start()); at < value.end(); at++) {
            if (at > value.start() && separators.indexOf(text.charAt(at)) >= 0) {
                found.add(new TextSpan(value.start(), at));
                return;
            }
        }
    }

    /** The character before a parameter shows what separates the parameters of this text. */
    private static String separators(String text, int nameStart) {
        return switch (nameStart == 0 ? ' ' : text.charAt(nameStart - 1)) {
            case '?', '&' -> "&";
            case ';', ':' -> ";";
            case '(', ',' -> ",)";
            default -> ";&,";
        };
    }

    private int valueEnd(String text, int start, String separators) {
        int at = enclosedEnd(text, start);
        boolean quoted = !wholeUrl && at > start && isQuote(text.charAt(start));
        if (quoted && at < text.length() && AFTER_CLOSING_QUOTE.indexOf(text.charAt(at)) >= 0) {
            return at;
        }
        while (at < text.length() && !endsValue(text, at, separators)) {
            at++;
        }
        // A shell may quote a value in several pieces, and the last quote then closes the last piece.
        return quoted && at < text.length() && isQuote(text.charAt(at)) ? at + 1 : at;
    }

    private static int enclosedEnd(String text, int start) {
        Matcher enclosed = ENCLOSED.matcher(text).region(start, text.length());
        return enclosed.lookingAt() ? enclosed.end() : start;
    }

    private boolean endsValue(String text, int at, String separators) {
        char here = text.charAt(at);
        char after = at + 1 < text.length() ? text.charAt(at + 1) : ' ';
        if (separators.indexOf(here) >= 0) {
            return here == ')'
                    ? " /(),?;".indexOf(after) >= 0
                    : NEXT_PARAMETER.matcher(text).region(at + 1, text.length()).lookingAt();
        }
        return !wholeUrl
                && (Character.isWhitespace(here)
                        || (isQuote(here)
                                && (Character.isWhitespace(after) || AFTER_CLOSING_QUOTE.indexOf(after) >= 0)));
    }

    private static boolean isQuote(char character) {
        return character == '"' || character == '\'';
    }
}

package dev.ladle.engine.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.secrets.PasswordInTextFinder;
import dev.ladle.secrets.SecretNameClassifier;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Masks the passwords of one run or command: those it was given, and those that it recognises by their context. Any
 * thread may use it.
 */
public final class SecretMasker {
    public static final String MASK = "****";

    private static final String QUOTED = "\"[^\"\\s][^\"\\n]{0,255}\"|'[^'\\s][^'\\n]{0,255}'";

    /** This marks a password only in a command line, since messages say things like "give --password or -P". */
    private static final Pattern FLAG_AND_VALUE =
            Pattern.compile("(?<![\\w-])(-[\\w.-]++)(?=(?:=|\\s++(?!--))(" + QUOTED + "|\\S+))");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([\\w.-]++)=(.+)");

    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final Set<KnownSecret> spellings = ConcurrentHashMap.newKeySet();

    /** Also conceals its quoted, escaped and URL-encoded forms. */
    public void conceal(String secret) {
        if (!secrets.contains(secret)) {
            spellings.addAll(KnownSecret.spellings(secret));
            secrets.add(secret);
        }
    }

    /** The secrets that it was given, for the masker of another run. */
    public List<String> secrets() {
        return List.copyOf(secrets);
    }

    /** Conceals the values whose names mark them as secret, and the passwords inside the others. */
    public void concealIn(Map<String, String> named) {
        named.forEach((name, value) -> {
            concealIfNamedSo(name, value);
            concealIn(value);
        });
    }

    /** Conceals the passwords in a URL or a command line. */
    public void concealIn(String text) {
        PasswordInTextFinder.IN_TEXT.find(text).forEach(found -> conceal(found.of(text)));
        String url = text.strip();
        if (url.startsWith("jdbc:")) {
            PasswordInTextFinder.IN_URL.find(url).forEach(found -> conceal(found.of(url)));
        }
        FLAG_AND_VALUE.matcher(text).results().forEach(found -> concealIfNamedSo(found.group(1), found.group(2)));
    }

    /** Conceals the passwords among a program's arguments or variables, where a blank does not end one. */
    public void concealInWords(List<String> words) {
        String previous = "";
        for (String word : words) {
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (assignment.matches()) {
                concealIfNamedSo(assignment.group(1), assignment.group(2));
            }
            if (previous.matches("-[\\w.-]+") && !word.startsWith("--")) {
                concealIfNamedSo(previous, word);
            }
            concealIn(word);
            previous = word;
        }
    }

    public String mask(String text) {
        // Secrets may overlap, so all are found before any is replaced.
        BitSet hidden = new BitSet();
        String plain = KnownSecret.withoutQuoting(text);
        spellings.forEach(secret -> secret.markIn(text, plain, hidden));
        PasswordInTextFinder.IN_TEXT.find(text).forEach(found -> hidden.set(found.start(), found.end()));
        StringBuilder masked = new StringBuilder();
        int shownFrom = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shownFrom)) {
            masked.append(text, shownFrom, at).append(MASK);
            shownFrom = hidden.nextClearBit(at);
        }
        return masked.append(text, shownFrom, text.length()).toString();
    }

    private void concealIfNamedSo(String name, String value) {
        if (SecretNameClassifier.isSecret(name, value)) {
            conceal(value);
        }
    }

    /**
     * One spelling of a secret, and how to find it in a text. Shells, SQL and JSON all requote a value by adding quotes
     * and backslashes, as {@code set -x} prints {@code it's} as {@code 'it'\''s'}. So those characters are ignored on
     * both sides.
     *
     * @param plain the text without quotes and backslashes
     */
    private record KnownSecret(String text, String plain) {
        /**
         * A shorter secret is found only as a whole word, or it would hide parts of the words that happen to hold it.
         */
        private static final int DISTINCTIVE_LENGTH = 8;

        /** The secret as it was written, and its quoted, escaped and URL-encoded forms. */
        static List<KnownSecret> spellings(String secret) {
            String written = secret.strip();
            String bare =
                    written.matches("(?s)\".*\"|'.*'|\\{.*}") ? written.substring(1, written.length() - 1) : written;
            if (bare.isBlank()) {
                return List.of();
            }
            List<String> spellings = new ArrayList<>(List.of(
                    written,
                    bare.strip(),
                    URLEncoder.encode(bare, UTF_8),
                    bare.strip().replaceAll("\\s+", " ")));
            spellings.add(withEscapes(bare, true));
            spellings.add(withEscapes(bare, false));
            // A program's output is masked one line at a time.
            bare.lines()
                    .map(String::strip)
                    .filter(line -> line.length() >= DISTINCTIVE_LENGTH)
                    .forEach(spellings::add);
            return spellings.stream()
                    .distinct()
                    .map(spelling -> new KnownSecret(spelling, withoutQuoting(spelling)))
                    .toList();
        }

        static String withoutQuoting(String text) {
            return text.replace("\\", "").replace("'", "").replace("\"", "");
        }

        /**
         * Marks the characters of each occurrence.
         *
         * @param plainShown the shown text {@link #withoutQuoting}
         */
        void markIn(String shown, String plainShown, BitSet hidden) {
            for (int at = shown.indexOf(text); at >= 0; at = shown.indexOf(text, at + 1)) {
                mark(shown, at, at + text.length(), hidden);
            }
            boolean requotable = plainShown.length() < shown.length() || plain.length() < text.length();
            if (!requotable || plain.isBlank() || !plainShown.contains(plain)) {
                return;
            }
            int[] positions = IntStream.range(0, shown.length())
                    .filter(at -> !isQuoting(shown, at))
                    .toArray();
            for (int at = plainShown.indexOf(plain); at >= 0; at = plainShown.indexOf(plain, at + 1)) {
                int start = positions[at];
                int end = positions[at + plain.length() - 1] + 1;
                while (isQuoting(text, 0) && isQuoting(shown, start - 1)) {
                    start--;
                }
                while (isQuoting(text, text.length() - 1) && isQuoting(shown, end)) {
                    end++;
                }
                mark(shown, start, end, hidden);
            }
        }

        @Override
        public String toString() {
            return SecretMasker.MASK;
        }

        private void mark(String shown, int start, int end, BitSet hidden) {
            if (text.length() >= DISTINCTIVE_LENGTH || (!isWordPart(shown, start - 1) && !isWordPart(shown, end))) {
                hidden.set(start, end);
            }
        }

        /**
         * As Bash prints a value inside {@code $'...'}. Outside a UTF-8 locale it also escapes all that is not ASCII.
         */
        private static String withEscapes(String secret, boolean onlyAscii) {
            StringBuilder escaped = new StringBuilder();
            secret.codePoints().mapToObj(Character::toString).forEach(character -> {
                char first = character.charAt(0);
                int named = "\t\n\r".indexOf(first);
                if (named >= 0) {
                    escaped.append('\\').append("tnr".charAt(named));
                } else if (Character.isISOControl(first) || (onlyAscii && first > '~')) {
                    for (byte part : character.getBytes(UTF_8)) {
                        escaped.append("\\%03o".formatted(part & 0xFF));
                    }
                } else {
                    escaped.append(character);
                }
            });
            return escaped.toString();
        }

        private static boolean isQuoting(String text, int at) {
            return at >= 0 && at < text.length() && "\\'\"".indexOf(text.charAt(at)) >= 0;
        }

        private static boolean isWordPart(String text, int at) {
            return at >= 0
                    && at < text.length()
                    && text.charAt(at) <= '~'
                    && Character.isLetterOrDigit(text.charAt(at));
        }
    }
}

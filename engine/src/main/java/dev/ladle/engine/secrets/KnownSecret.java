package dev.ladle.engine.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One spelling of a secret, and how to find it in a text. Shells, SQL and JSON all requote a value by adding quotes and
 * backslashes, as {@code set -x} prints {@code it's} as {@code 'it'\''s'}. So those characters are ignored on both sides.
 *
 * @param plain the text without quotes and backslashes
 */
record KnownSecret(String text, String plain) {
    /** A shorter secret is found only as a whole word, or it would hide parts of the words that happen to hold it. */
    private static final int DISTINCTIVE_LENGTH = 8;

    /** The secret as it was written, and what a program or a URL may make of it. */
    static List<KnownSecret> spellings(String secret) {
        String written = secret.strip();
        String bare = written.matches("(?s)\".*\"|'.*'|\\{.*}") ? written.substring(1, written.length() - 1) : written;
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

    /** As Bash prints a value inside {@code $'...'}. Outside a UTF-8 locale it also escapes all that is not ASCII. */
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
        return at >= 0 && at < text.length() && text.charAt(at) <= '~' && Character.isLetterOrDigit(text.charAt(at));
    }
}

package dev.ladle.engine.secrets;

import dev.ladle.secrets.SecretFinder;
import dev.ladle.secrets.SecretNames;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks the passwords of one run or command: those it was told of, and those that their surroundings give away. Any
 * thread may use it.
 */
public final class SecretMasker {
    public static final String MASK = "****";

    private static final String QUOTED = "\"[^\"\\s][^\"\\n]{0,255}\"|'[^'\\s][^'\\n]{0,255}'";

    /** It gives a password away only in a command line: messages say "give --password or -P". */
    private static final Pattern FLAG_AND_VALUE =
            Pattern.compile("(?<![\\w-])(-[\\w.-]++)(?=(?:=|\\s++(?!--))(" + QUOTED + "|\\S+))");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([\\w.-]++)=(.+)");

    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final Set<KnownSecret> spellings = ConcurrentHashMap.newKeySet();

    /** Also conceals what a program or a URL may make of it. */
    public void conceal(String secret) {
        if (!secrets.contains(secret)) {
            spellings.addAll(KnownSecret.spellings(secret));
            secrets.add(secret);
        }
    }

    /** All that it was told of, for the masker of another run. */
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
        SecretFinder.IN_TEXT.find(text).forEach(found -> conceal(found.of(text)));
        String url = text.strip();
        if (url.startsWith("jdbc:")) {
            SecretFinder.IN_URL.find(url).forEach(found -> conceal(found.of(url)));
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
        SecretFinder.IN_TEXT.find(text).forEach(found -> hidden.set(found.start(), found.end()));
        StringBuilder masked = new StringBuilder();
        int shownFrom = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shownFrom)) {
            masked.append(text, shownFrom, at).append(MASK);
            shownFrom = hidden.nextClearBit(at);
        }
        return masked.append(text, shownFrom, text.length()).toString();
    }

    private void concealIfNamedSo(String name, String value) {
        if (SecretNames.isSecret(name, value)) {
            conceal(value);
        }
    }
}

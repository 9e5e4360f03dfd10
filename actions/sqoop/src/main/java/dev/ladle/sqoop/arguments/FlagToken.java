package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Flag;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word read as a flag. One dash serves as well as two, and the value may be attached: {@code --table=t}, {@code -m1}.
 */
public record FlagToken(Flag flag, Optional<String> attached) {
    private static final Pattern NAMED = Pattern.compile("--?([^-=][^=]*)(?:=(.*))?", Pattern.DOTALL);

    // Sqoop reads any word that starts with -m or -e this way, and so takes a misspelt -export-dir for a query.
    private static final Pattern LETTER = Pattern.compile("-(m(?=[\\d$])|e(?=\\p{Alpha}+\\s))(.+)", Pattern.DOTALL);

    /** Knows the standard flags only. */
    public static Optional<FlagToken> of(String word) {
        return of(word, ConnectorRegistry.STANDARD);
    }

    public static Optional<FlagToken> of(String word, ConnectorRegistry connectors) {
        return read(NAMED.matcher(word), connectors).or(() -> read(LETTER.matcher(word), connectors));
    }

    /** The name in a word that is written as a flag, whether or not there is such a flag. */
    static Optional<String> nameIn(String word) {
        return NAMED.matcher(word)
                .results()
                .findFirst()
                .filter(found -> found.start() == 0)
                .map(found -> found.group(1));
    }

    public boolean awaitsValue() {
        return flag.takesValue() && attached.isEmpty();
    }

    private static Optional<FlagToken> read(Matcher matcher, ConnectorRegistry connectors) {
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return connectors
                .flag(matcher.group(1))
                .map(flag -> new FlagToken(flag, Optional.ofNullable(matcher.group(2))));
    }

    @Override
    public String toString() {
        return flag.toString();
    }
}

package dev.ladle.sqoop.arguments;

import dev.ladle.engine.error.LadleException;
import java.util.List;
import java.util.Locale;

/** The kind of value that a flag takes. */
public enum FlagValueType {
    NONE,
    URL,
    NAME,
    CLASS,
    COLUMN,
    LIST,
    SQL,
    PATH,
    /** May be empty, unlike the kinds above. */
    TEXT,
    SECRET,
    NUMBER,
    CHAR,
    BOOLEAN("true", "false"),
    INCREMENTAL_MODE("append", "lastmodified"),
    UPDATE_POLICY("updateonly", "allowinsert");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> choices;

    FlagValueType(String... choices) {
        this.choices = List.of(choices);
    }

    /** The values allowed, if they are few. */
    public List<String> choices() {
        return choices;
    }

    /** How help shows it. */
    public String label() {
        return choices.isEmpty() ? name() : String.join("|", choices);
    }

    void check(Flag flag, String value) {
        if (this == NONE || this == TEXT || this == SECRET) {
            return;
        }
        if (this == CHAR) {
            DelimiterEscapes.character(flag, value);
        } else if (value.isBlank()
                || ((this == LIST || this == COLUMN)
                        && SqoopCommand.items(value).isEmpty())) {
            throw new LadleException(flag + " has an empty value. Is a variable unset?");
        } else if (this == NUMBER && !value.strip().matches("[-+]?\\d{1,18}")) {
            throw new LadleException(flag + " takes a whole number, not '" + value + "'");
        } else if (!choices.isEmpty() && !choices.contains(value.strip().toLowerCase(Locale.ROOT))) {
            throw new LadleException(flag + " takes " + String.join(" or ", choices) + ", not '" + value + "'");
        }
    }
}

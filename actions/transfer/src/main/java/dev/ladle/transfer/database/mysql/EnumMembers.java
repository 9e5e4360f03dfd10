package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.ValueChecks;
import dev.ladle.transfer.database.column.ValueReader;
import dev.ladle.transfer.database.column.ValueWriter;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.sql.Types;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Enums and sets. The server would take a number as a member's position, and order members by that position. */
final class EnumMembers {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    private static final Pattern FOUR_BYTES = Pattern.compile("[\\x{10000}-\\x{10FFFF}]");

    private EnumMembers() {}

    static ColumnType of(DeclaredColumn declared) {
        Set<String> members = MEMBER.matcher(declared.typeName())
                .results()
                .map(found -> unescape(found.group(1)))
                .collect(Collectors.toUnmodifiableSet());
        // The catalog shows a question mark for each character that takes four bytes.
        Predicate<String> isMember = text -> members.contains(text)
                || members.contains(FOUR_BYTES.matcher(text).replaceAll("?"));
        boolean isSet = declared.typeName().startsWith("SET");
        // Without its members in the name, a new one does not look like a change of type.
        Column column =
                new Column(declared.name(), Kind.STRING, Types.CHAR, isSet ? "SET" : "ENUM", 0, 0, declared.nullable());
        return ColumnType.of(column, ValueReader.TEXT, ValueWriter.TEXT)
                .checkedBy(ValueChecks.that(
                        text -> isSet
                                ? text.isEmpty()
                                        || Stream.of(text.split(",", -1)).allMatch(isMember)
                                : isMember.test(text),
                        "is not among the members of " + declared.typeName()));
    }

    private static String unescape(String member) {
        return ESCAPE.matcher(member.replace("''", "'"))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                            case "n" -> "\n";
                            case "r" -> "\r";
                            case "0" -> "\0";
                            default -> escape.group(1);
                        }));
    }
}

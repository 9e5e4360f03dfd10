package dev.ladle.sqoop.tools;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides whether a sandbox run may run a statement. It errs on the side of refusing: a call of an unknown function, or
 * quoting that databases read differently, counts as a possible write.
 */
final class ReadOnlySqlClassifier {
    private static final Pattern AMBIGUOUS = Pattern.compile("[\\\\$#]|/\\*|--\\S|[qQ]'");
    private static final Pattern QUOTED_OR_COMMENT = Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|--.*");
    private static final Pattern WORD = Pattern.compile("(\\.\\s*)?([\\p{L}_][\\p{L}\\d_]*)\\s*(\\()?");

    private static final Set<String> OPENERS = words("select with values show describe desc table");
    private static final Set<String> WRITERS = words("""
            insert update delete merge into nextval next lock create alter drop truncate grant revoke deny exec execute
            call set begin declare commit backup restore dbcc kill shutdown writetext updatetext enable disable""");
    private static final Set<String> BEFORE_PARENTHESIS = words("""
            select from join on using where and or not in exists any all as by having values over filter union
            intersect except distinct between case when then else top count sum min max avg coalesce nullif ifnull nvl
            isnull greatest least cast extract abs round floor ceil ceiling mod length char_length lower upper trim
            substr substring concat replace now getdate date year month day date_trunc date_format to_char to_date
            row_number rank decimal numeric char varchar version""");

    private ReadOnlySqlClassifier() {}

    static boolean onlyReads(String sql) {
        if (AMBIGUOUS.matcher(sql).find()) {
            return false;
        }
        String bare = QUOTED_OR_COMMENT
                .matcher(sql)
                .replaceAll(found -> found.group().startsWith("--") ? " " : " quoted ")
                .toLowerCase(Locale.ROOT)
                .replaceFirst(";\\s*\\z", "");
        Matcher word = WORD.matcher(bare);
        if (bare.contains(";") || !word.find() || !OPENERS.contains(word.group(2))) {
            return false;
        }
        return word.reset().results().allMatch(found -> {
            boolean called = found.group(3) != null;
            boolean builtIn = found.group(1) == null && BEFORE_PARENTHESIS.contains(found.group(2));
            return !WRITERS.contains(found.group(2)) && (!called || builtIn);
        });
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}

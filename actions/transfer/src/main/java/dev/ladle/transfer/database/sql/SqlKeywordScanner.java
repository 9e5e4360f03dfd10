package dev.ladle.transfer.database.sql;

import java.util.regex.Pattern;

/** The keywords of a user's query, seen without its strings, quoted names and comments. Nothing is parsed. */
public final class SqlKeywordScanner {
    private final String bare;
    private final String top;

    public SqlKeywordScanner(String query) {
        String unquoted = withoutQuotesAndComments(query);
        // Databases disagree on whether a backslash escapes a quote, so such a query is searched whole.
        bare = query.contains("\\'") || query.contains("\\\"") ? query : unquoted;
        top = withoutParentheses(unquoted);
    }

    /** Whether the keywords, a regular expression, occur outside all parentheses. */
    public boolean hasAtTop(String keywords) {
        return pattern(keywords).matcher(top).find();
    }

    /** Errs towards yes. */
    public boolean has(String keywords) {
        return pattern(keywords).matcher(bare).find();
    }

    /** The query without the semicolon that may end it, which a subquery cannot have. */
    public static String withoutTerminator(String query) {
        String bare = withoutQuotesAndComments(query).stripTrailing();
        return bare.endsWith(";") ? query.substring(0, bare.length() - 1) : query;
    }

    private static Pattern pattern(String keywords) {
        return Pattern.compile("\\b(?:" + keywords + ")\\b", Pattern.CASE_INSENSITIVE);
    }

    private static String withoutQuotesAndComments(String query) {
        StringBuilder bare = new StringBuilder();
        while (bare.length() < query.length()) {
            int at = bare.length();
            char next = query.charAt(at);
            if (next == '\'' || next == '"' || next == '`') {
                bare.append("'".repeat(after(query, String.valueOf(next), at + 1) - at));
            } else if (query.startsWith("--", at)) {
                bare.append(" ".repeat(after(query, "\n", at) - at));
            } else if (query.startsWith("/*", at)) {
                bare.append(" ".repeat(after(query, "*/", at + 2) - at));
            } else {
                bare.append(next);
            }
        }
        return bare.toString();
    }

    private static int after(String query, String closer, int from) {
        int found = query.indexOf(closer, from);
        return found < 0 ? query.length() : found + closer.length();
    }

    private static String withoutParentheses(String bare) {
        StringBuilder top = new StringBuilder();
        int depth = 0;
        for (int at = 0; at < bare.length(); at++) {
            char next = bare.charAt(at);
            depth += next == '(' ? 1 : 0;
            top.append(depth == 0 ? next : ' ');
            depth -= next == ')' ? 1 : 0;
        }
        return top.toString();
    }
}

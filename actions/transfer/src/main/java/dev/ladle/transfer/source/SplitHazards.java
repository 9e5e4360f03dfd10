package dev.ladle.transfer.source;

import dev.ladle.transfer.database.sql.QueryKeywords;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds SQL whose rows, read in parts, need not add up to its rows read once. A false alarm only costs time. */
final class SplitHazards {
    private static final String FRESH_VALUES = "(?:RAND|RANDOM|NEWID|UUID|UUID_SHORT|SYS_GUID|GEN_RANDOM_UUID"
            + "|UUID_GENERATE_V\\d)(?=\\s*\\()|DBMS_RANDOM|NEXTVAL|NEXT\\s+VALUE|(?<=@)\\w+(?=\\s*:=)";

    /** These pick or number rows by an order that may have ties, which each execution may break differently. */
    private static final String BY_POSITION = "LIMIT|OFFSET|FETCH\\s+(?:FIRST|NEXT)|(?:SELECT|DISTINCT|ALL)\\s+TOP"
            + "|DISTINCT\\s+ON|ROWNUM|TABLESAMPLE|(?:ROW_NUMBER|NTILE|SAMPLE)(?=\\s*\\()";

    private static final String ACROSS_ROWS =
            "OR|XOR|UNION|EXCEPT|MINUS|INTERSECT|GROUP\\s+BY|DISTINCT|OVER|CONNECT\\s+BY"
                    + "|(?:COUNT|SUM|AVG|MIN|MAX|GROUP_CONCAT|\\w+AGG)(?=\\s*\\()";

    private SplitHazards() {}

    /** The reason why splitting on this key could repeat or miss rows, if it could. A false alarm only costs time. */
    static Optional<String> of(SplitKey key, SourceOptions options) {
        if (isUnrepeatable(key.field().sql())) {
            return Optional.of("it may give a row another value each time");
        }
        if (Stream.concat(options.query().stream(), options.where().stream()).anyMatch(SplitHazards::isUnrepeatable)) {
            return Optional.of("the SQL limits, numbers or samples its rows, or draws new values,"
                    + " and each reader could get another result");
        }
        if (key.inside() && !onlyFilters(new QueryKeywords(options.query().orElseThrow()))) {
            return Optional.of("the query does not select it, and may give other rows in parts than as a whole");
        }
        return Optional.empty();
    }

    private static boolean isUnrepeatable(String sql) {
        return new QueryKeywords(sql).has(FRESH_VALUES + "|" + BY_POSITION);
    }

    /** Whether $CONDITIONS is a plain filter in the main WHERE. In a subquery or an ON, every split could return a row. */
    private static boolean onlyFilters(QueryKeywords query) {
        return query.hasAtTop("(?s)WHERE\\b(?!.*\\|\\|)(?:.*\\bAND)?\\s*\\$CONDITIONS")
                && !query.has("(?s)CONDITIONS\\b.*\\$CONDITIONS|" + ACROSS_ROWS);
    }
}

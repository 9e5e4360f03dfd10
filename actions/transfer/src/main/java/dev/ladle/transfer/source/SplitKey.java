package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.database.sql.SqlKeywordScanner;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The column or expression that a source is split on.
 *
 * @param inside whether it is visible only inside the user's query, so that its ranges replace {@code $CONDITIONS}
 */
record SplitKey(SourceColumnExpression field, boolean inside) {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_\"`\\[][\\p{L}\\d_$#. \"`\\[\\]]*");

    private static final String FRESH_VALUES = "(?:RAND|RANDOM|NEWID|UUID|UUID_SHORT|SYS_GUID|GEN_RANDOM_UUID"
            + "|UUID_GENERATE_V\\d)(?=\\s*\\()|DBMS_RANDOM|NEXTVAL|NEXT\\s+VALUE|(?<=@)\\w+(?=\\s*:=)";

    /** These pick or number rows by an order that may have ties, which each execution may break differently. */
    private static final String BY_POSITION = "LIMIT|OFFSET|FETCH\\s+(?:FIRST|NEXT)|(?:SELECT|DISTINCT|ALL)\\s+TOP"
            + "|DISTINCT\\s+ON|ROWNUM|TABLESAMPLE|(?:ROW_NUMBER|NTILE|SAMPLE)(?=\\s*\\()";

    private static final String ACROSS_ROWS =
            "OR|XOR|UNION|EXCEPT|MINUS|INTERSECT|GROUP\\s+BY|DISTINCT|OVER|CONNECT\\s+BY"
                    + "|(?:COUNT|SUM|AVG|MIN|MAX|GROUP_CONCAT|\\w+AGG)(?=\\s*\\()";

    /** Resolves what the user typed as a column or, failing that, as an SQL expression. */
    static SplitKey of(SourceTableOrQuery relation, String typed) throws SQLException {
        Database database = relation.database();
        TableReadOptions options = relation.options();
        boolean bounded = options.query().isPresent() && options.boundaryQuery().isPresent();
        // The bounds of b.id must not be applied to a selected column named id, which may come from another table.
        boolean qualified = TableName.parts(typed.strip(), part -> part).size() > 1
                && !relation.names().names().contains(typed);
        if (relation.names().find(typed).isPresent() && !(bounded && qualified)) {
            return new SplitKey(relation.field(typed), false);
        }
        String sql = "(" + typed + ")";
        if (bounded) {
            String bounds =
                    SqlKeywordScanner.withoutTerminator(options.boundaryQuery().get());
            return new SplitKey(field(database, sql, database.describe(bounds).get(0)), true);
        }
        DeclaredColumn declared;
        try {
            declared = database.describe(relation.selectNothing(List.of(sql)).text())
                    .get(0);
        } catch (SQLException e) {
            if (NAME.matcher(typed).matches()) {
                throw relation.names().missing(typed);
            }
            throw database.failure("Cannot split by " + typed, e);
        }
        return new SplitKey(field(database, sql, declared), false);
    }

    private static SourceColumnExpression field(Database database, String sql, DeclaredColumn declared)
            throws SQLException {
        return SourceColumnExpression.of(
                database, sql, database.dialect().columnType(declared.named(sql).orNull(), database));
    }

    Optional<Sql> where(SqlRowCondition range) {
        return SourceTableOrQuery.where(range, name -> field);
    }

    /** The reason why splitting on this key could repeat or miss rows, if it could. A false alarm only costs time. */
    Optional<String> hazard(TableReadOptions options) {
        if (isUnrepeatable(field.sql())) {
            return Optional.of("it may give a row another value each time");
        }
        if (Stream.concat(options.query().stream(), options.where().stream()).anyMatch(SplitKey::isUnrepeatable)) {
            return Optional.of("the SQL limits, numbers or samples its rows, or generates values, so"
                    + " each reader could get a different result");
        }
        if (inside && !onlyFilters(new SqlKeywordScanner(options.query().orElseThrow()))) {
            return Optional.of("the query does not select it, and may give other rows in parts than as a whole");
        }
        return Optional.empty();
    }

    private static boolean isUnrepeatable(String sql) {
        return new SqlKeywordScanner(sql).has(FRESH_VALUES + "|" + BY_POSITION);
    }

    /** Whether $CONDITIONS is a plain filter in the main WHERE. In a subquery or an ON, every split could return a row. */
    private static boolean onlyFilters(SqlKeywordScanner query) {
        return query.hasAtTop("(?s)WHERE\\b(?!.*\\|\\|)(?:.*\\bAND)?\\s*\\$CONDITIONS")
                && !query.has("(?s)CONDITIONS\\b.*\\$CONDITIONS|" + ACROSS_ROWS);
    }
}

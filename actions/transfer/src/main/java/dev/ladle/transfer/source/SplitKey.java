package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.QueryKeywords;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The column or expression that a source is split on.
 *
 * @param inside whether it is visible only inside the user's query, so that its ranges replace {@code $CONDITIONS}
 */
record SplitKey(SourceField field, boolean inside) {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_\"`\\[][\\p{L}\\d_$#. \"`\\[\\]]*");

    /** Resolves what the user typed as a column or, failing that, as an SQL expression. */
    static SplitKey of(SourceRelation relation, String typed) throws SQLException {
        Database database = relation.database();
        SourceOptions options = relation.options();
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
                    QueryKeywords.withoutTerminator(options.boundaryQuery().get());
            return new SplitKey(field(database, sql, database.describe(bounds).get(0)), true);
        }
        DeclaredColumn declared;
        try {
            declared = database.describe(relation.select(List.of(sql), Optional.of(Sql.of("1 = 0")), Optional.empty())
                            .text())
                    .get(0);
        } catch (SQLException e) {
            if (NAME.matcher(typed).matches()) {
                throw relation.names().missing(typed);
            }
            throw database.failure("Cannot split by " + typed, e);
        }
        return new SplitKey(field(database, sql, declared), false);
    }

    private static SourceField field(Database database, String sql, DeclaredColumn declared) throws SQLException {
        return SourceField.of(
                database, sql, database.dialect().columnType(declared.named(sql).orNull(), database));
    }

    Optional<Sql> where(RowCondition range) {
        return SourceRelation.where(range, name -> field);
    }
}

package dev.ladle.testing.vendors;

import io.debezium.ddl.parser.oracle.generated.PlSqlLexer;
import io.debezium.ddl.parser.oracle.generated.PlSqlParser;
import java.util.Locale;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.tree.ParseTree;

/** Oracle's SQL, by Debezium's PL/SQL grammar. */
final class OracleGrammar extends Grammar {
    @Override
    void check(String sql) {
        require(!sql.strip().endsWith(";"), "a statement that is sent through JDBC has no terminator");
        // The driver turns a call into a block and numbers the parameters. The grammar reads only upper case.
        String sent = sql.replaceFirst("(?s)^\\{call (.*)}$", "BEGIN $1; END")
                .replace("?", ":1")
                .toUpperCase(Locale.ROOT);
        PlSqlLexer lexer = strict(new PlSqlLexer(CharStreams.fromString(sent + "\n;")));
        ParseTree tree = strict(new PlSqlParser(new CommonTokenStream(lexer))).sql_script();

        // The grammar follows release 23, and the dialect serves 12c too.
        for (PlSqlParser.Query_blockContext query : nodes(tree, PlSqlParser.Query_blockContext.class)) {
            require(query.from_clause() != null, "a SELECT needs FROM");
        }
    }
}

package dev.ladle.testing.vendors;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.shardingsphere.sql.parser.autogen.SQLServerStatementLexer;
import org.apache.shardingsphere.sql.parser.autogen.SQLServerStatementParser;

/**
 * Transact-SQL, by ShardingSphere's grammar. That lacks a few valid forms. Each has a pattern here, with its rule from
 * Microsoft's Transact-SQL reference, and the rest of the statement still goes through the grammar.
 */
final class SqlServerGrammar extends Grammar {
    /** "Database identifiers": within brackets, a closing bracket is doubled. */
    private static final Pattern BRACKETED_NAME = Pattern.compile("\\[(?:[^]]|]])+]");

    /** "SET IDENTITY_INSERT": {@code SET IDENTITY_INSERT [[database.]schema.]table {ON | OFF}}. */
    private static final Pattern IDENTITY_INSERT = Pattern.compile("SET IDENTITY_INSERT (\\S+) (?:ON|OFF)");

    /** Drivers send this escape as EXECUTE. */
    private static final Pattern CALL = Pattern.compile("\\{call ([^(]+)\\((.*)\\)}");

    /** "Table hints": commas separate hints, and {@code INDEX (name, ...)} is one. The grammar has neither. */
    private static final Pattern HINTS = Pattern.compile("(?<= WITH \\()(?:[^()]|\\([^()]*\\))+(?=\\))");

    @Override
    void check(String sql) {
        String plain = BRACKETED_NAME.matcher(sql).replaceAll("[name]");
        Matcher identityInsert = IDENTITY_INSERT.matcher(plain);
        Matcher call = CALL.matcher(plain);
        if (identityInsert.matches()) {
            checkName(identityInsert.group(1));
        } else if (call.matches()) {
            // "EXECUTE": an argument is a constant or a variable, and never an expression.
            require(call.group(2).matches("\\?(, \\?)*"), "an argument of EXECUTE cannot be an expression");
            checkName(call.group(1));
        } else {
            checkStatement(HINTS.matcher(plain).replaceAll(hints -> withoutIndexesAndCommas(hints.group())));
        }
    }

    private static String withoutIndexesAndCommas(String hints) {
        return Matcher.quoteReplacement(
                hints.replaceAll("(?i)\\bINDEX ?\\((\\w+|\\[name])(, ?(\\w+|\\[name]))*\\)", "ROWLOCK")
                        .replaceAll("(?<=\\w), ?(?=\\w)", " "));
    }

    private static void checkName(String name) {
        require(name.matches("\\S+"), "expected one name");
        checkStatement("DELETE FROM " + name);
    }

    private static void checkStatement(String sql) {
        SQLServerStatementLexer lexer = strict(new SQLServerStatementLexer(CharStreams.fromString(sql)));
        ParseTree tree = strict(new SQLServerStatementParser(new CommonTokenStream(lexer)))
                .execute();

        // The grammar accepts these, and the server does not.
        require(
                nodes(tree, SQLServerStatementParser.BooleanLiteralsContext.class)
                        .isEmpty(),
                "there are no literals TRUE and FALSE");
        for (SQLServerStatementParser.TableFactorContext source :
                nodes(tree, SQLServerStatementParser.TableFactorContext.class)) {
            boolean derived = source.getText().toUpperCase(Locale.ROOT).startsWith("(SELECT");
            require(!derived || source.alias() != null, "a derived table needs an alias");
        }
    }
}

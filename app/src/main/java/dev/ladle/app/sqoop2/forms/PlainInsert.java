package dev.ladle.app.sqoop2.forms;

import dev.ladle.engine.error.LadleException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An export's statement, if all that it does is to put each field into a column. */
record PlainInsert(String table, Optional<String> columns) {
    private static final Pattern INSERT = Pattern.compile(
            "(?i)INSERT\\s++INTO\\s++((?:[^\\s(\"`]++|\"[^\"]++\"|`[^`]++`){1,9}+)\\s*+(?:\\(([^()]++)\\)\\s*+)?"
                    + "VALUES\\s*+\\(([?,\\s]++)\\)\\s*+;?");

    static PlainInsert of(String sql) {
        Matcher insert = INSERT.matcher(sql);
        if (!insert.matches()) {
            throw new LadleException("An export's SQL must have the form INSERT INTO table (columns) VALUES (?, ?)."
                    + " For other statements, save a job with 'sqoop export --update-key' or '--call'");
        }
        Optional<String> columns = Optional.ofNullable(insert.group(2)).map(String::strip);
        long marks = insert.group(3).chars().filter(mark -> mark == '?').count();
        if (columns.filter(list -> list.split(",", -1).length != marks).isPresent()) {
            throw new LadleException("The statement needs one ? for each of its columns");
        }
        return new PlainInsert(insert.group(1), columns);
    }
}

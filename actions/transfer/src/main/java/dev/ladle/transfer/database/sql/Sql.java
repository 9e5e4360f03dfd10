package dev.ladle.transfer.database.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** A statement, or a part of one: text with a parameter between each fragment and the next. */
public record Sql(List<String> fragments, List<Parameter> parameters) {
    public Sql {
        if (fragments.size() != parameters.size() + 1) {
            throw new IllegalArgumentException("Parameters must lie between fragments");
        }
        fragments = List.copyOf(fragments);
        parameters = List.copyOf(parameters);
    }

    public static Sql of(String text) {
        return new Sql(List.of(text), List.of());
    }

    /** Puts the parameter in place of every question mark. The template must hold no names or other users' text. */
    public static Sql of(String template, Parameter parameter) {
        List<String> fragments = List.of(template.split("\\?", -1));
        return new Sql(fragments, Collections.nCopies(fragments.size() - 1, parameter));
    }

    public static Sql join(String separator, List<Sql> parts) {
        List<String> fragments = new ArrayList<>();
        List<Parameter> parameters = new ArrayList<>();
        StringBuilder open = new StringBuilder();
        for (int part = 0; part < parts.size(); part++) {
            Sql next = parts.get(part);
            open.append(part == 0 ? "" : separator).append(next.fragments.get(0));
            for (String fragment : next.fragments.subList(1, next.fragments.size())) {
                fragments.add(open.toString());
                open = new StringBuilder(fragment);
            }
            parameters.addAll(next.parameters);
        }
        fragments.add(open.toString());
        return new Sql(fragments, parameters);
    }

    public Sql plus(String text) {
        return plus(of(text));
    }

    public Sql plus(Sql more) {
        return join("", List.of(this, more));
    }

    public Sql within(String before, String after) {
        return join("", List.of(of(before), this, of(after)));
    }

    /** The text for JDBC. */
    public String text() {
        return String.join("?", fragments);
    }

    /** The text with each value in it, written by a function that makes a literal of any string. */
    public String textWith(UnaryOperator<String> literal) {
        StringBuilder text = new StringBuilder(fragments.get(0));
        for (int index = 0; index < parameters.size(); index++) {
            text.append(literal.apply(parameters.get(index).text())).append(fragments.get(index + 1));
        }
        return text.toString();
    }

    public void bind(PreparedStatement statement) throws SQLException {
        for (int index = 0; index < parameters.size(); index++) {
            parameters.get(index).binder().bind(statement, index + 1);
        }
    }
}

package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Builds the options of a source. */
record Reads(TableReadOptions options) {
    static Reads table(String name, int mappers) {
        return new Reads(Fixtures.tableOptions(name, mappers));
    }

    static Reads query(String sql, int mappers) {
        return new Reads(new TableReadOptions(
                Optional.empty(),
                Optional.of(sql),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                mappers,
                OptionalLong.empty(),
                Map.of(),
                ReadThrottle.NONE));
    }

    Reads columns(String... names) {
        return with(
                List.of(names),
                options.where(),
                options.splitBy(),
                options.boundaryQuery(),
                options.splitLimit(),
                options.javaTypes());
    }

    Reads where(String sql) {
        return with(
                options.columns(),
                Optional.of(sql),
                options.splitBy(),
                options.boundaryQuery(),
                options.splitLimit(),
                options.javaTypes());
    }

    Reads splitBy(String key) {
        return with(
                options.columns(),
                options.where(),
                Optional.of(key),
                options.boundaryQuery(),
                options.splitLimit(),
                options.javaTypes());
    }

    Reads bounds(String sql) {
        return with(
                options.columns(),
                options.where(),
                options.splitBy(),
                Optional.of(sql),
                options.splitLimit(),
                options.javaTypes());
    }

    Reads limit(long width) {
        return with(
                options.columns(),
                options.where(),
                options.splitBy(),
                options.boundaryQuery(),
                OptionalLong.of(width),
                options.javaTypes());
    }

    Reads mapped(Map<String, String> types) {
        return with(
                options.columns(),
                options.where(),
                options.splitBy(),
                options.boundaryQuery(),
                options.splitLimit(),
                types);
    }

    private Reads with(
            List<String> columns,
            Optional<String> where,
            Optional<String> key,
            Optional<String> bounds,
            OptionalLong limit,
            Map<String, String> types) {
        return new Reads(new TableReadOptions(
                options.table(),
                options.query(),
                columns,
                where,
                key,
                bounds,
                options.mappers(),
                limit,
                types,
                ReadThrottle.NONE));
    }
}

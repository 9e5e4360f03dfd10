package dev.ladle.hive.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.transfer.format.Layout;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a table's properties say of the imports into it. Unlike the directory's hidden record, they outlive TRUNCATE and
 * INSERT OVERWRITE, and users can set them. Names are URL-encoded there, because a source's may hold commas, and many
 * metastores keep only Latin-1.
 *
 * @param imported the source's columns at the last import, or when Ladle created the table
 * @param mapping the table's column for each imported column that does not go to the one of its own name
 */
record HiveImportColumnHistory(Optional<List<String>> imported, Map<String, String> mapping) {
    static final String IMPORTED = "ladle.source.columns";
    static final String MAPPING = "ladle.column.mapping";

    HiveImportColumnHistory {
        mapping = Collections.unmodifiableMap(new TreeMap<>(mapping));
    }

    static HiveImportColumnHistory of(HiveTableName table, Map<String, String> properties) {
        try {
            Map<String, String> mapping = new TreeMap<>();
            for (String pair : items(properties.getOrDefault(MAPPING, ""))) {
                String[] sides = pair.split("=", -1);
                if (sides.length != 2 || mapping.put(decode(sides[0]), decode(sides[1])) != null) {
                    throw new IllegalArgumentException("'" + pair + "' is not of that form, or repeats a column");
                }
            }
            return new HiveImportColumnHistory(
                    Optional.ofNullable(properties.get(IMPORTED)).map(HiveImportColumnHistory::parse), mapping);
        } catch (IllegalArgumentException e) {
            throw new LadleException(
                    "The Hive table " + table + " must have a list of IMPORTED=COLUMN in its property " + MAPPING
                            + ", and URL-encoded names there and in " + IMPORTED + ": " + e.getMessage(),
                    e);
        }
    }

    /** A source's columns in lower case, as Hive spells names. */
    static List<String> names(Layout layout) {
        return layout.schema().names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    static String format(List<String> names) {
        return names.stream().map(HiveImportColumnHistory::encode).collect(joining(","));
    }

    static List<String> parse(String names) {
        return items(names).stream().map(HiveImportColumnHistory::decode).toList();
    }

    Map<String, String> properties() {
        Map<String, String> properties = new TreeMap<>();
        imported.ifPresent(names -> properties.put(IMPORTED, format(names)));
        if (!mapping.isEmpty()) {
            properties.put(
                    MAPPING,
                    mapping.entrySet().stream()
                            .map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()))
                            .collect(joining(",")));
        }
        return properties;
    }

    private static List<String> items(String list) {
        return Arrays.stream(list.split(",")).filter(item -> !item.isBlank()).toList();
    }

    private static String encode(String name) {
        return URLEncoder.encode(name, UTF_8);
    }

    private static String decode(String name) {
        return URLDecoder.decode(name.strip(), UTF_8).toLowerCase(Locale.ROOT);
    }
}

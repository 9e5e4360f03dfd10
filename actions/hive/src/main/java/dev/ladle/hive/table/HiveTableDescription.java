package dev.ladle.hive.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;

/**
 * What {@code DESCRIBE FORMATTED} says of a table or a partition. Hive pads values, so blanks at their end are lost.
 *
 * @param facts by label, such as {@code Location} or {@code SerDe Library}
 */
public record HiveTableDescription(
        List<HiveColumn> columns,
        List<HiveColumn> keys,
        Map<String, String> facts,
        Map<String, String> properties,
        Map<String, String> serdeProperties) {

    static HiveTableDescription parse(List<List<String>> rows) {
        List<HiveColumn> columns = new ArrayList<>();
        List<HiveColumn> keys = new ArrayList<>();
        Map<String, String> facts = new HashMap<>();
        Map<String, String> properties = new HashMap<>();
        Map<String, String> serde = new HashMap<>();
        String section = "";
        String label = "";
        for (List<String> row : rows) {
            String first = row.get(0).strip();
            String second = row.get(1).strip();
            if (first.startsWith("# ")) {
                section = first.equals("# col_name") ? section : first;
            } else if (section.isEmpty() || section.equals("# Partition Information")) {
                if (!first.isEmpty()) {
                    (section.isEmpty() ? columns : keys).add(new HiveColumn(first, second));
                }
            } else if (!first.isEmpty()) {
                label = first.replaceFirst(":$", "");
                facts.putIfAbsent(label, second);
            } else if (!second.isEmpty() && (label.endsWith(" Parameters") || label.equals("Storage Desc Params"))) {
                (label.endsWith(" Parameters") ? properties : serde)
                        .put(second, StringEscapeUtils.unescapeJava(row.get(2).replaceFirst(" +$", "")));
            }
        }
        return new HiveTableDescription(
                List.copyOf(columns), List.copyOf(keys), Map.copyOf(facts), Map.copyOf(properties), Map.copyOf(serde));
    }

    /** Empty if Hive did not state it. */
    public String fact(String label) {
        return facts.getOrDefault(label, "");
    }

    /** Spelled as Ladle spells locations. A view has none, and gives the empty text. */
    public String location() {
        return fact("Location").replaceFirst("^file:/+", "file:/").replaceFirst("(?<=[^/:])/+$", "");
    }

    /** Whether a file that was written for the one reads the same in the other. */
    public boolean storedLike(HiveTableDescription other) {
        return columns.equals(other.columns)
                && serdeProperties.equals(other.serdeProperties)
                && fact("SerDe Library").equals(other.fact("SerDe Library"))
                && fact("InputFormat").equals(other.fact("InputFormat"));
    }
}

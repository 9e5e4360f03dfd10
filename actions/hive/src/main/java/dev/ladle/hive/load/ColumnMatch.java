package dev.ladle.hive.load;

import static java.util.stream.Collectors.joining;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.encode.Instructions;
import dev.ladle.hive.encode.Slot;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds each of a source's columns a place in a Hive table. None is left out. */
final class ColumnMatch {
    private final Target target;
    private final Layout wanted;
    private final Map<String, Slot.Feed> unplaced = new LinkedHashMap<>();

    ColumnMatch(Target target, Layout wanted) {
        this.target = target;
        this.wanted = wanted;
        for (Column column : wanted.schema().columns()) {
            if (unplaced.put(column.name().toLowerCase(Locale.ROOT), new Slot.Feed(unplaced.size(), column)) != null) {
                throw new LadleException("Two of the imported columns are called " + column.name()
                        + ", as Hive does not tell cases apart. Rename one in a --query");
            }
        }
    }

    Instructions instructions(Consumer<String> warnings) {
        List<Slot> keys = byName(target.keys());
        for (Slot key : keys) {
            if (key.feed().isEmpty() && key.fixed().isEmpty()) {
                throw new LadleException(
                        "The Hive table " + target.name() + " is partitioned by " + key.name()
                                + ". Import a column of that name, or give its value with --hive-partition-key and --hive-partition-value");
            }
        }
        List<Slot.Feed> inOrder = List.copyOf(unplaced.values());
        List<Slot> columns = byName(target.columns());
        if (!unplaced.isEmpty()) {
            columns = byPosition(columns, inOrder);
            warnings.accept("The Hive table " + target.name() + " has no column " + String.join(", ", unplaced.keySet())
                    + ", so columns are matched by position");
        }
        String unfed = columns.stream()
                .filter(slot -> slot.feed().isEmpty())
                .map(Slot::name)
                .collect(joining(", "));
        if (!unfed.isEmpty()) {
            warnings.accept("No imported column fills " + unfed + " of the Hive table " + target.name()
                    + "; the new rows have NULL there");
        }
        return new Instructions(
                columns,
                keys,
                target.files(),
                target.replacement(),
                wanted.options().zone());
    }

    private List<Slot> byName(List<Slot> slots) {
        List<Slot> fed = new ArrayList<>();
        for (Slot slot : slots) {
            fed.add(new Slot(
                    slot.name(), slot.type(), Optional.ofNullable(unplaced.remove(slot.name())), slot.fixed()));
        }
        return fed;
    }

    /** As Sqoop's {@code --hive-import} matched them, unless the names that do match say otherwise. */
    private List<Slot> byPosition(List<Slot> named, List<Slot.Feed> inOrder) {
        boolean plausible = !target.byNameOnly() && named.size() == inOrder.size();
        List<Slot> fed = new ArrayList<>();
        for (int i = 0; plausible && i < named.size(); i++) {
            Slot slot = named.get(i);
            plausible = slot.feed().orElse(inOrder.get(i)).equals(inOrder.get(i));
            fed.add(new Slot(slot.name(), slot.type(), Optional.of(inOrder.get(i)), Optional.empty()));
        }
        if (!plausible) {
            throw new LadleException(
                    "The Hive table " + target.name() + " has no column " + String.join(", ", unplaced.keySet())
                            + ". It has " + named.stream().map(Slot::name).collect(joining(", "))
                            + ". Add it with ALTER TABLE ... ADD COLUMNS, or leave it out with --columns");
        }
        return fed;
    }
}

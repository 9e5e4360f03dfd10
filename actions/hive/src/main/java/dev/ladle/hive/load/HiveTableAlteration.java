package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.encode.HiveColumnAssignment;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveColumn;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HqlQuoting;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.SchemaChanges;
import dev.ladle.transfer.row.SchemaChanges.TypeChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The changes with which a Hive table follows its source: new columns at its end, and wider types. Hive reads the table's
 * files as before after each single one, so they are made before new files arrive, and a crash between them does no harm.
 */
final class HiveTableAlteration {
    /** A table's property. If it is true, imports stop and give the statements instead of running them. */
    static final String FIXED = "ladle.columns.fixed";

    private final WritableHiveTable target;
    private final HiveImportColumnHistory history;
    private final boolean cascade;
    private final List<HiveColumn> columns;
    private final List<String> statements = new ArrayList<>();

    /**
     * Fails if the table cannot follow.
     *
     * @param last the source's columns at the last import
     * @param formerColumns those that the table's files have after its own, and that a new column would show
     */
    HiveTableAlteration(
            WritableHiveTable target,
            HiveColumnMatcher match,
            Layout wanted,
            Optional<Layout> last,
            List<String> formerColumns) {
        this.target = target;
        history = match.history();
        cascade = !target.keys().isEmpty();
        columns = new ArrayList<>(target.description().columns());
        if (last.isPresent()) {
            boolean sameSource =
                    last.get().schema().table().equals(wanted.schema().table());
            SchemaChanges.between(last.get().schema(), wanted.schema())
                    .retyped()
                    .forEach(change -> follow(change, sameSource));
        }
        add(match.added(), formerColumns);
        if (!statements.isEmpty()
                && Boolean.parseBoolean(target.description().properties().get(FIXED))) {
            throw stop(
                    "The Hive table " + target.name() + " no longer fits its source, and its property " + FIXED
                            + " keeps Ladle from changing it.",
                    statements);
        }
    }

    /** The table as it will be. */
    WritableHiveTable result() {
        return target.withColumns(columns);
    }

    void apply(HiveCatalog catalog, Consumer<String> log) {
        if (statements.isEmpty()) {
            return;
        }
        // After someone else's change, a statement could narrow a column, or put a new one in the wrong place.
        if (!catalog.describe(target.name())
                .map(HiveTableDescription::columns)
                .equals(Optional.of(target.description().columns()))) {
            throw new LadleException(
                    "The columns of the Hive table " + target.name() + " were changed during the import. Run it again");
        }
        for (String statement : statements) {
            catalog.alter(target.name(), statement);
            log.accept("Changed the Hive table to fit its source: " + statement);
        }
    }

    /**
     * The earlier type comes from the directory's hidden record. Without that record, as after TRUNCATE, a widening
     * goes unnoticed, and each value is checked against the table's type instead.
     */
    private void follow(TypeChange change, boolean sameSource) {
        String source = change.now().name().toLowerCase(Locale.ROOT);
        String name = history.mapping().getOrDefault(source, source);
        int position = columns.stream().map(HiveColumn::name).toList().indexOf(name);
        if (position < 0 || (change.before().kind() == change.now().kind() && !change.widens())) {
            return;
        }
        HiveType type = target.columns().get(position).type();
        // A type that did not hold all values before is the user's choice, and each value is checked against it.
        if (!HiveColumnTypes.holding(type, change.before()).equals(Optional.of(type))) {
            return;
        }
        Optional<HiveType> needed = HiveColumnTypes.holding(type, change.now());
        if (needed.equals(Optional.of(type))) {
            return;
        }
        if (needed.isPresent() && target.files().readsWidened(type, needed.get())) {
            columns.set(position, new HiveColumn(name, needed.get().toString()));
            statements.add(HqlQuoting.changeType(target.name(), columns.get(position), cascade));
        } else if (sameSource) {
            throw needsNewColumn(change, target.columns().get(position));
        }
    }

    private LadleException needsNewColumn(TypeChange change, HiveColumnAssignment column) {
        List<String> taken = Stream.concat(target.columns().stream(), target.keys().stream())
                .map(HiveColumnAssignment::name)
                .toList();
        String name = Stream.iterate(2, number -> number + 1)
                .map(number -> column.name().replaceFirst("_v\\d+$", "") + "_v" + number)
                .filter(candidate -> !taken.contains(candidate))
                .findFirst()
                .orElseThrow();
        Map<String, String> mapping = new HashMap<>(history.mapping());
        mapping.put(change.now().name().toLowerCase(Locale.ROOT), name);
        HiveColumn successor =
                new HiveColumn(name, target.types().define(change.now()).type());
        return stop(
                "The source's " + change + ". The Hive table " + target.name() + " has it as " + column.name() + " "
                        + column.type()
                        + ", and Hive would not read its files right under a type that holds the new values. These can go to a column of their own, "
                        + name + ".",
                List.of(
                        HqlQuoting.addColumns(target.name(), List.of(successor), cascade),
                        HqlQuoting.setProperties(
                                target.name(), new HiveImportColumnHistory(Optional.empty(), mapping).properties())));
    }

    private void add(List<Column> added, List<String> formerColumns) {
        if (added.isEmpty()) {
            return;
        }
        List<HiveColumn> defined = added.stream().map(target.types()::define).toList();
        List<String> names = defined.stream().map(HiveColumn::name).toList();
        int shared = Math.min(names.size(), formerColumns.size());
        if (!names.subList(0, shared).equals(formerColumns.subList(0, shared))) {
            throw stop(
                    "The source has the new column " + String.join(", ", names) + ". The files of the Hive table "
                            + target.name() + " still hold " + String.join(", ", formerColumns)
                            + ", whose values Hive would show in its place.",
                    List.of(target.addColumnsStatement(added, formerColumns)));
        }
        columns.addAll(defined);
        statements.add(HqlQuoting.addColumns(target.name(), defined, cascade));
    }

    private static LadleException stop(String problem, List<String> statements) {
        return new LadleException(problem
                + " Nothing was imported. To go on, run this in Hive, and then the import again:"
                + statements.stream().map(statement -> "\n  " + statement + ";").collect(Collectors.joining()));
    }
}

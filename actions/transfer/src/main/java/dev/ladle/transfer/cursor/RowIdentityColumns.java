package dev.ladle.transfer.cursor;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.source.SourceSnapshotSession;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns that, with the check value, identify a row from one run to the next. It is stored as JSON.
 *
 * @param key the primary key or merge key if one is declared, or else the column that is guessed to be a key
 * @param content the columns that tell apart rows with the same guessed key, or the versions of a row
 */
record RowIdentityColumns(List<String> key, boolean declared, List<String> content) {
    private static final String ID = "id";
    private static final Set<Kind> KEY_KINDS = EnumSet.of(Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.STRING, Kind.BINARY);

    public RowIdentityColumns {
        key = List.copyOf(key);
        content = List.copyOf(content);
    }

    /** An append with a declared key needs no content, since it delivers each row once and not each version. */
    static RowIdentityColumns of(IncrementalImportContext context) {
        SourceSnapshotSession source = context.source();
        CheckColumn check = context.check();
        List<String> mergeKeys = context.mergeKeys().orElse(List.of());
        List<String> declared = source.primaryKey().isEmpty()
                ? mergeKeys.stream().map(name -> source.column(name).name()).toList()
                : source.primaryKey();
        List<String> key = declared.isEmpty() ? guessKey(source, check) : declared;
        // The split column is included so that rows with equal entries all go to the same task, and so the same filter.
        List<String> content = Stream.concat(source.schema().names().stream(), source.splitColumn().stream())
                .distinct()
                .filter(name -> !key.contains(name) && !name.equals(check.name()))
                .toList();
        return new RowIdentityColumns(
                key, !declared.isEmpty(), declared.isEmpty() || check.byClock() ? content : List.of());
    }

    /** The column named id or, as keys usually come first, the first column of exact numbers or text. */
    private static List<String> guessKey(SourceSnapshotSession source, CheckColumn check) {
        List<Column> columns =
                source.schema().names().stream().map(source::column).toList();
        return Stream.concat(
                        Stream.concat(columns.stream(), Stream.of(source.column(check.name())))
                                .filter(column -> column.name().equalsIgnoreCase(ID)),
                        columns.stream().filter(column -> KEY_KINDS.contains(column.kind())))
                .limit(1)
                .map(Column::name)
                .toList();
    }

    /**
     * The identity to continue with, given the one that a new cursor would choose. Absent if entries that were made with
     * this one are no longer usable.
     */
    Optional<RowIdentityColumns> continuedAs(RowIdentityColumns fresh, IncrementalImportContext context) {
        boolean keyServes = (key.equals(fresh.key) && declared == fresh.declared) || (fresh.declared && !declared);
        boolean lostContent = !content.stream().allMatch(context.source()::hasColumn);
        if (!keyServes || !key.stream().allMatch(context.source()::hasColumn) || (lostContent && !declared)) {
            return Optional.empty();
        }
        return Optional.of(
                declared && (context.merged() || lostContent)
                        ? new RowIdentityColumns(key, true, fresh.content)
                        : this);
    }

    boolean namedId() {
        return key.size() == 1 && key.get(0).equalsIgnoreCase(ID);
    }

    /** Whether the key is the check column and no other. */
    boolean isCheckColumn(CheckColumn check) {
        return key.equals(List.of(check.name()));
    }

    /** The columns that are needed to compute a row's entry. */
    List<String> columns(CheckColumn check, boolean withContent) {
        return Stream.of(List.of(check.name()), key, withContent ? content : List.<String>of())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }
}

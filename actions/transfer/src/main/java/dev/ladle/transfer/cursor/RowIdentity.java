package dev.ladle.transfer.cursor;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.source.SourceSession;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns by which a row is known again, beside its check value.
 *
 * @param key the primary or merge key if that is declared, and else the one column that most likely names a row
 * @param content the columns that tell rows with one key apart or, under a declared key, the versions of a row
 */
public record RowIdentity(List<String> key, boolean declared, List<String> content) {
    private static final String ID = "id";
    private static final Set<Kind> KEY_KINDS = EnumSet.of(Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.STRING, Kind.BINARY);

    public RowIdentity {
        key = List.copyOf(key);
        content = List.copyOf(content);
    }

    /** An append delivers each row once, and {@code lastmodified} each version of it. */
    static RowIdentity of(SourceSession source, CheckColumn check, List<String> mergeKeys) {
        List<String> declared = source.primaryKey().isEmpty()
                ? mergeKeys.stream().map(name -> source.column(name).name()).toList()
                : source.primaryKey();
        List<String> key = declared.isEmpty() ? likelyKey(source, check) : declared;
        // Rows that differ only in their split column go to different tasks, which could not share out a count.
        List<String> content = Stream.concat(source.schema().names().stream(), source.splitColumn().stream())
                .distinct()
                .filter(name -> !key.contains(name) && !name.equals(check.name()))
                .toList();
        return new RowIdentity(key, !declared.isEmpty(), declared.isEmpty() || check.byClock() ? content : List.of());
    }

    /** The column named id or, by the usual habit, the first that holds exact numbers or text. */
    private static List<String> likelyKey(SourceSession source, CheckColumn check) {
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

    /** Whether entries that were made under this identity can go on being used, now that a fresh one would be the other. */
    boolean servesAs(RowIdentity fresh, SourceSession source) {
        boolean sameKey = key.equals(fresh.key) && declared == fresh.declared;
        return (sameKey || (fresh.declared && !declared))
                && Stream.concat(key.stream(), declared ? Stream.empty() : content.stream())
                        .allMatch(source::hasColumn);
    }

    /** This identity with the versions that a source's present columns can tell apart. */
    RowIdentity updatedBy(RowIdentity fresh, SourceSession source, boolean merged) {
        boolean lostColumns = !content.stream().allMatch(source::hasColumn);
        return declared && (merged || lostColumns) ? new RowIdentity(key, true, fresh.content) : this;
    }

    boolean namedId() {
        return key.size() == 1 && key.get(0).equalsIgnoreCase(ID);
    }

    /** Whether the key is the check column and no other. */
    boolean isCheckColumn(CheckColumn check) {
        return key.equals(List.of(check.name()));
    }

    /** What must be read to make a row's entry. */
    List<String> columns(CheckColumn check, boolean withContent) {
        return Stream.of(List.of(check.name()), key, withContent ? content : List.<String>of())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }
}

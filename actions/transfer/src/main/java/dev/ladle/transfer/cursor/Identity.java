package dev.ladle.transfer.cursor;

import dev.ladle.transfer.source.Source;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns by which a row is known again.
 *
 * @param keyed whether another fingerprint always means a row to deliver. Without a key it may be an old row that changed
 */
record Identity(List<String> columns, boolean keyed) {
    Identity {
        columns = List.copyOf(columns);
    }

    /** An append delivers each row once. {@code lastmodified} delivers each version of it, and so must a merge. */
    static Identity of(Source source, CheckColumn check, boolean merged) {
        List<String> key = source.primaryKey();
        boolean byKeyAlone = !key.isEmpty() && !check.byClock();
        return new Identity(byKeyAlone ? key : readable(source), merged || !key.isEmpty());
    }

    /** What is left of this identity after the source may have lost columns. */
    Identity in(Source source) {
        List<String> left = columns.stream().filter(readable(source)::contains).toList();
        return new Identity(left, keyed && left.equals(columns));
    }

    private static List<String> readable(Source source) {
        return Stream.concat(source.schema().names().stream(), source.primaryKey().stream())
                .distinct()
                .toList();
    }
}

package dev.ladle.metastore.runs;

import java.util.List;

/**
 * A part of a longer list.
 *
 * @param total how many items the whole list has
 */
public record ResultPage<T>(List<T> items, int total) {
    public ResultPage {
        items = List.copyOf(items);
    }

    /** Up to {@code most} items after the first {@code skip}. */
    public static <T> ResultPage<T> of(List<T> all, int skip, int most) {
        return new ResultPage<>(all.stream().skip(skip).limit(most).toList(), all.size());
    }
}

package dev.ladle.transfer.merge;

import java.util.Arrays;

/** Row numbers, one bit each. A BitSet would end at two billion. */
final class RowNumberSet {
    private long[] words = new long[1];

    void add(long row) {
        int word = Math.toIntExact(row / Long.SIZE);
        if (word >= words.length) {
            words = Arrays.copyOf(words, word + 1 + words.length / 2);
        }
        words[word] |= 1L << (row % Long.SIZE);
    }

    boolean contains(long row) {
        long word = row / Long.SIZE;
        return word < words.length && (words[(int) word] & (1L << (row % Long.SIZE))) != 0;
    }
}

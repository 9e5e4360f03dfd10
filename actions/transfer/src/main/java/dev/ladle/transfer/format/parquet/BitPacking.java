package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.value.ByteBuilder;

/** Parquet's hybrid of runs and packed bits, as one run if all values are equal and as packed bits otherwise. */
final class BitPacking {
    private static final int GROUP = 8;

    private BitPacking() {}

    static void encode(int[] values, int count, int width, ByteBuilder out) {
        int same = 1;
        while (same < count && values[same] == values[0]) {
            same++;
        }
        if (same == count) {
            addHeader(count << 1, out);
            out.addLittleEndian(values[0], (width + 7) / 8);
            return;
        }
        int groups = (count + GROUP - 1) / GROUP;
        addHeader(groups << 1 | 1, out);
        int end = out.length() + groups * width;
        pack(values, count, width, out);
        while (out.length() < end) {
            out.add(0);
        }
    }

    /** Packs from the lowest bit of each byte upwards. */
    static void pack(int[] values, int count, int width, ByteBuilder out) {
        long bits = 0;
        int filled = 0;
        for (int i = 0; i < count; i++) {
            bits |= (long) values[i] << filled;
            filled += width;
            if (filled >= Integer.SIZE) {
                out.addLittleEndian(bits, Integer.BYTES);
                bits >>>= Integer.SIZE;
                filled -= Integer.SIZE;
            }
        }
        out.addLittleEndian(bits, (filled + 7) / 8);
    }

    private static void addHeader(int header, ByteBuilder out) {
        int rest = header;
        for (; rest >= 0x80; rest >>>= 7) {
            out.add(rest | 0x80);
        }
        out.add(rest);
    }
}

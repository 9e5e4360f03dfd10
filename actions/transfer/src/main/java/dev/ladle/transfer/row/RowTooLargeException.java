package dev.ladle.transfer.row;

import dev.ladle.transfer.error.TransferException;

/** A row does not fit in the free part of the heap. */
public final class RowTooLargeException extends TransferException {
    public RowTooLargeException(String place) {
        super(
                place + ": the row does not fit in the heap of "
                        + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MiB. Raise -Xmx in LADLE_OPTS, or use fewer mappers. Text files need the least memory for large values.");
    }
}

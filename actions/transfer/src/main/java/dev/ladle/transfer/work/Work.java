package dev.ladle.transfer.work;

import java.io.IOException;

/**
 * A part of a transfer that may run in another process. An implementation is a public class with a public constructor
 * that takes no arguments.
 */
public interface Work {
    /** The input may hold a password. The result must be small. */
    String run(String input, TransferContext context) throws IOException;
}

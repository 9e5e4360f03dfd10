package dev.ladle.transfer.directory;

import java.util.Optional;

/**
 * What an import did.
 *
 * @param rows those read from the source; when an earlier commit was kept, that commit's
 * @param bytes the length of the files that it published
 * @param lastValue the {@code --last-value} from which an incremental import goes on
 */
public record ImportResult(long rows, long bytes, int files, Optional<String> lastValue) {}

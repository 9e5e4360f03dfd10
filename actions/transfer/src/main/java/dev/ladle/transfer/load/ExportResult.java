package dev.ladle.transfer.load;

import java.util.Optional;

/**
 * What an export did.
 *
 * @param records how many the input held
 * @param rows absent for calls of a procedure, and for a commit whose record lacks them
 */
public record ExportResult(long records, Optional<RowCounts> rows) {}

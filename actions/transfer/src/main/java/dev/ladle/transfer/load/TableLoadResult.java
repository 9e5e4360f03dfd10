package dev.ladle.transfer.load;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a load has done.
 *
 * @param records how many the input held
 * @param rows absent for calls of a procedure, and before the records have been loaded
 * @param evidence what the dialect needs to tell the transaction's outcome later, if it can
 */
record TableLoadResult(long records, Optional<TableLoadRowCounts> rows, OptionalLong evidence) {}

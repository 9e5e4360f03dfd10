package dev.ladle.transfer.verify;

import java.util.List;
import java.util.Map;

/**
 * How a destination differs from its source.
 *
 * @param key the columns by which rows were paired
 * @param ranges how many ranges of the key held rows
 */
public record TransferVerificationResult(
        List<String> key,
        long sourceRows,
        long destinationRows,
        int ranges,
        int differingRanges,
        Map<Difference, Findings> findings) {
    public TransferVerificationResult {
        key = List.copyOf(key);
        findings = Map.copyOf(findings);
    }

    /** Rows that only the destination has are no fault: sources are purged, and change after an import. */
    public boolean faultless() {
        return findings.keySet().stream().allMatch(Difference.ONLY_IN_DESTINATION::equals);
    }

    /** How the rows of a key can differ. */
    public enum Difference {
        MISSING,
        REPEATED,
        CHANGED,
        ONLY_IN_DESTINATION
    }

    /**
     * The rows with one difference.
     *
     * @param keys the first of their keys
     */
    public record Findings(long rows, List<String> keys) {
        public Findings {
            keys = List.copyOf(keys);
        }
    }
}

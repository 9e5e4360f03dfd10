package dev.ladle.cassandra.exporting;

import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.api.core.metadata.token.TokenRange;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The tokens above one and up to another, which all lie on the same nodes.
 *
 * @param upTo absent at the end of the ring
 */
record TokenSlice(Token above, Optional<Token> upTo) {
    /** Slices for so many readers, which together hold each token of the ring once. */
    static List<TokenSlice> of(Collection<TokenRange> ring, int readers) {
        int pieces = (readers + ring.size() - 1) / ring.size();
        return ring.stream()
                .flatMap(range -> range.splitEvenly(pieces).stream())
                .flatMap(range -> range.unwrap().stream())
                .filter(range -> !range.isEmpty())
                .map(range -> new TokenSlice(
                        range.getStart(),
                        // The driver ends the last range with the lowest token.
                        Optional.of(range.getEnd()).filter(end -> end.compareTo(range.getStart()) > 0)))
                .toList();
    }
}

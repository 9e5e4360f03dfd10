package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.api.core.metadata.token.TokenRange;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenRange;
import dev.ladle.cassandra.connector.TokenRangeQueries.TokenSlice;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The rings that one test node cannot show: a single token, the lowest token, and tokens close together. */
class TokenSliceTest {
    @Property(seed = "9042")
    void slicesCoverAnyRingOnce(
            @ForAll @Size(min = 1, max = 5) Set<Long> tokens, @ForAll @IntRange(min = 1, max = 64) int readers) {
        Optional<Token> reached = Optional.of(Murmur3TokenFactory.MIN_TOKEN);
        List<TokenSlice> slices = TokenSlice.of(ring(tokens), readers).stream()
                .sorted(Comparator.comparing(TokenSlice::above))
                .toList();

        for (TokenSlice slice : slices) {
            assertThat(reached).contains(slice.above());
            reached = slice.upTo();
        }
        assertThat(reached).isEmpty();
    }

    /** The driver describes a ring of one token as the range from the lowest token to itself. */
    private static List<TokenRange> ring(Set<Long> tokens) {
        List<Murmur3Token> ends = tokens.size() == 1
                ? List.of(Murmur3TokenFactory.MIN_TOKEN)
                : tokens.stream().sorted().map(Murmur3Token::new).toList();
        return IntStream.range(0, ends.size())
                .<TokenRange>mapToObj(at -> new Murmur3TokenRange(ends.get(at), ends.get((at + 1) % ends.size())))
                .toList();
    }
}

package dev.ladle.transfer.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.format.TextDialect;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class DelimitedTextTokenizerTest {
    @Test
    void findsTheSameRecordsWhereverTheBufferEnds() {
        DelimiterBytes marks = new DelimiterBytes(TextDialect.defaults()
                .withDelimiters('€', '\n')
                .withQuote('«', false)
                .withEscape('¬'));
        byte[] text = "\ufeffa€«b««\r\n€«€c¬€¬¬\r\n«¬««€¬\nd\r€e".getBytes(UTF_8);
        for (int size = 1; size <= text.length + 1; size++) {
            DelimitedTextTokenizer scanner =
                    new DelimitedTextTokenizer(new ByteArrayInputStream(text), "f", marks, 4, size);
            List<String> records = new ArrayList<>();
            while (scanner.next()) {
                records.add(scanner.place() + scanner.texts());
            }
            assertThat(records).containsExactly("f:1[a, b«\r\n€, c€¬]", "f:3[«, \nd]", "f:5[, e]");
        }
    }

    @Test
    void stopsAnUnclosedQuoteAtTheRecordLimit() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                Arrays.fill(into, offset, offset + length, (byte) 'x');
                return length;
            }
        };
        InputStream in = new SequenceInputStream(new ByteArrayInputStream("1,\"".getBytes(UTF_8)), endless);
        DelimitedTextTokenizer scanner =
                new DelimitedTextTokenizer(in, "f", new DelimiterBytes(TextDialect.defaults()), 4, 1024);
        assertThatThrownBy(scanner::next)
                .hasMessageStartingWith("f:1: the record is longer than the limit of 64 MiB. Field 2 opens a quote");
    }
}

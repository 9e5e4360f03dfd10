package dev.ladle.transfer.database.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class BinaryCopyDecoderTest {
    private final BinaryCopyDecoder decoder = new BinaryCopyDecoder();

    @Test
    void datesThatEvictEachOtherFromTheCacheKeepTheirSpellings() {
        LocalDate epoch = LocalDate.of(2000, 1, 1);
        for (int days : List.of(0, 4096, 0, -4096, 4095, -1, 4095, 4095)) {
            assertThat(spelled(epoch.plusDays(days)))
                    .isEqualTo(epoch.plusDays(days).toString());
        }
    }

    @Test
    void spellsTheFirstAndLastDaysOfEachEra() {
        assertThat(spelled(LocalDate.of(-4713, 11, 24))).isEqualTo("4714-11-24 BC");
        assertThat(spelled(LocalDate.of(0, 12, 31))).isEqualTo("0001-12-31 BC");
        assertThat(spelled(LocalDate.of(1, 1, 1))).isEqualTo("0001-01-01");
        assertThat(spelled(LocalDate.of(5_874_897, 12, 31))).isEqualTo("5874897-12-31");
    }

    private String spelled(LocalDate date) {
        byte[] value = ByteBuffer.allocate(Integer.BYTES)
                .putInt((int) (date.toEpochDay() - BinaryCopyFormat.EPOCH_DAY))
                .array();
        Row row = new Row(1);
        decoder.add(Kind.DATE, value, 0, value.length, row);
        return row.text(0);
    }
}

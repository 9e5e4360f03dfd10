package dev.ladle.transfer.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.format.codec.Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Random tables go from a real database through every format and back, under awkward zones and locales. */
class TableRoundTripTest {
    private static final List<String> ZONES =
            List.of("UTC", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Kiritimati");
    private static final List<String> LOCALES =
            List.of("en-US", "tr-TR", "de-DE", "ar-EG", "th-TH-u-ca-buddhist-nu-thai");
    private static final List<Codec> CODECS = List.of(Codec.NONE, Codec.GZIP, Codec.SNAPPY, Codec.ZSTD);
    private static final int SEEDS = Integer.getInteger("ladle.test.seeds", 6);

    private final TimeZone zone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();

    @TempDir
    Path root;

    @AfterEach
    void restoreDefaults() {
        TimeZone.setDefault(zone);
        Locale.setDefault(locale);
    }

    @OnDatabases
    void everyFormatGivesTheTableBack(TestDatabase.Kind kind) throws IOException {
        try (TestDatabase database = TestDatabase.create(kind)) {
            for (int seed = 0; seed < SEEDS; seed++) {
                TimeZone.setDefault(TimeZone.getTimeZone(ZONES.get(seed % ZONES.size())));
                Locale.setDefault(Locale.forLanguageTag(LOCALES.get((seed + seed / ZONES.size()) % LOCALES.size())));
                carry(database, seed);
            }
        }
    }

    private void carry(TestDatabase database, int seed) throws IOException {
        RandomRows random = new RandomRows(seed);
        boolean logical = seed % 2 == 1;
        RandomTable table =
                new RandomTable(database, seed, seed < 2 ? RandomRows.everyType() : random.schema(), logical ? 6 : 3);
        List<String> expected = table.content();
        for (String format : List.of("text", "avro", "parquet", "sequence")) {
            boolean tooFine = logical
                    && table.schema.columns().stream()
                            .anyMatch(c -> c.typeName().equals("time"));
            FormatOptions options = FormatOptions.defaults(ZoneId.systemDefault())
                    .withFormat(format)
                    .withTypes(logical ? TypeMode.LOGICAL : TypeMode.DEFAULT, false)
                    .withCodec(random.pick(CODECS))
                    .withInlineLobLimit(16);
            Path directory = root.resolve(format + seed);
            if (tooFine && format.equals("sequence")) {
                assertThatThrownBy(() -> table.importTo(directory, options)).hasMessageContaining("whole milliseconds");
                continue;
            }
            table.importTo(directory, options);

            assertThat(table.exportFrom(directory, FormatOptions.defaults(ZoneId.systemDefault())))
                    .as("seed %d through %s", seed, format)
                    .isEqualTo(expected);
        }
    }
}

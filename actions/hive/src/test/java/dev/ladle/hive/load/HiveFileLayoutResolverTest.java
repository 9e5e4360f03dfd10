package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.codec.Codec;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Definitions that the test server cannot make, or that need none to be judged. */
class HiveFileLayoutResolverTest {
    @ParameterizedTest
    @CsvSource({"HIVE_2, SNAPPY, ZLIB", "HIVE_3, SNAPPY, ZLIB", "HIVE_4, ZSTD, ZSTD"})
    void zstandardIsWrittenOnlyForAHiveThatReadsIt(HiveVersionFamily hive, Codec parquet, String orc) {
        FormatOptions flags = FormatOptions.defaults(ZoneOffset.UTC).withCodec(Codec.ZSTD);

        assertThat(storage(".ParquetHiveSerDe", ".MapredParquetInputFormat")
                        .layout(flags, hive)
                        .codec())
                .isEqualTo(parquet);
        assertThat(storage(".OrcSerde", ".OrcInputFormat").layout(flags, hive).properties())
                .containsEntry("orc.compress", orc);
    }

    @ParameterizedTest
    @CsvSource({"LZ4", "LZO", "LZOP", "XZ"})
    void aCodecThatHiveMayLackIsNotWritten(Codec codec) {
        FormatOptions flags = FormatOptions.defaults(ZoneOffset.UTC).withCodec(codec);

        assertThat(storage(WritableHiveTable.TEXT_SERDE, "org.apache.hadoop.mapred.TextInputFormat")
                        .layout(flags, HiveVersionFamily.HIVE_4)
                        .codec())
                .isEqualTo(Codec.GZIP);
    }

    private static HiveFileLayoutResolver storage(String serde, String input) {
        Map<String, String> facts = Map.of("Table Type", "MANAGED_TABLE", "SerDe Library", serde, "InputFormat", input);
        return new HiveFileLayoutResolver(
                new HiveTableName("d", "t"),
                new HiveTableDescription(List.of(), List.of(), facts, Map.of(), Map.of()),
                Map.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MANAGED_TABLE  | transactional             | TRUE       | it is transactional
            EXTERNAL_TABLE | storage_handler           | a.Iceberg  | it is stored by a.Iceberg
            VIRTUAL_VIEW   | comment                   | x          | it is a view
            MANAGED_TABLE  | immutable                 | true       | it is immutable
            MANAGED_TABLE  | serialization.encoding    | ISO-8859-1 | serialization.encoding
            MANAGED_TABLE  | field.delim               | N          | cannot be told apart
            MANAGED_TABLE  | escape.delim              | N          | cannot be told apart
            """)
    void refuses(String type, String property, String value, String reason) {
        HiveTableDescription table = new HiveTableDescription(
                List.of(),
                List.of(),
                Map.of(
                        "Table Type",
                        type,
                        "SerDe Library",
                        WritableHiveTable.TEXT_SERDE,
                        "InputFormat",
                        "org.apache.hadoop.mapred.TextInputFormat"),
                Map.of(),
                Map.of());

        assertThatThrownBy(() -> new HiveFileLayoutResolver(new HiveTableName("d", "t"), table, Map.of(property, value))
                        .layout(FormatOptions.defaults(ZoneOffset.UTC), HiveVersionFamily.HIVE_4))
                .hasMessageContainingAll("cannot write the Hive table d.t", reason);
    }
}

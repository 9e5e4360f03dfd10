package dev.ladle.hive.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.error.LadleException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveVersionFamilyTest {
    @ParameterizedTest
    @CsvSource({
        "2.3.9, false, HIVE_2",
        "2.3.6-amzn-2, false, HIVE_2",
        "2.3.9, true, HIVE_2",
        "3.0.0, false, HIVE_2",
        "3.1.0.3.1.4.0-315, false, HIVE_3",
        "3.1.3000.7.1.7.0-551, true, HIVE_4",
        "4.0.1, true, HIVE_4",
        "10.0.0, false, HIVE_4"
    })
    void followsTheVersionAndWhatAVendorHasAdded(String version, boolean hasSetting, HiveVersionFamily generation) {
        assertThat(HiveVersionFamily.of(version, hasSetting)).isEqualTo(generation);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.1.0-cdh5.16.2", "1.2.1000.2.6.5.0-292", "2.1.1-cdh6.3.2", "2.2.0", "Unknown"})
    void anOlderServerIsRefusedByName(String version) {
        assertThatThrownBy(() -> HiveVersionFamily.of(version, false))
                .isInstanceOf(LadleException.class)
                .hasMessageContainingAll("version " + version, "2.3 or newer");
    }
}

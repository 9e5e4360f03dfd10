package dev.ladle.transfer.commit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseTimingsTest {
    @ParameterizedTest
    @CsvSource({
        "ladle.lease.seconds, 0",
        "ladle.lease.seconds, 99999999999999999",
        "ladle.lease.wait-seconds, -1",
        "ladle.lease.wait-seconds, 99999999999"
    })
    void aTimeOutOfRangeIsRefused(String name, String value) {
        assertThatThrownBy(() -> LeaseTimings.of(new Settings(Map.of(name, value))))
                .isInstanceOf(LadleException.class)
                .hasMessageStartingWith(name + " must lie between");
    }
}

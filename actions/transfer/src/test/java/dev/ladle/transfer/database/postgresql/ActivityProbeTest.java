package dev.ladle.transfer.database.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.database.DatabaseSessionProbe.Activity;
import dev.ladle.transfer.database.postgresql.PostgresConnector.ActivityProbe;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivityProbeTest {
    @ParameterizedTest
    @CsvSource({
        "primary1, primary2, NOT_WORKING",
        "primary1, standby2, UNKNOWN",
        "standby1, standby2, UNKNOWN",
        "standby1, primary2, UNKNOWN"
    })
    void anotherServerAtTheAddressEndsAWaitOnlyAfterAFailover(String own, String answering, Activity expected) {
        assertThat(new ActivityProbe(own, OptionalInt.of(7)).activity(answering, 0, 0))
                .isEqualTo(expected);
    }
}

package dev.ladle.schema.time;

import static dev.ladle.schema.Definitions.element;
import static dev.ladle.schema.Definitions.time;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SlaTest {
    private final Sla sla = Sla.of(element("""
            <info><nominal-time>2024-01-01T00:00Z</nominal-time><should-start>10</should-start><should-end>60</should-end>
            <max-duration>30</max-duration><alert-events>start_miss, Duration_Miss</alert-events>
            <alert-contact>a@example.com, b@example.com</alert-contact></info>"""), OozieProcessingTimeZone.UTC);

    private static Optional<Instant> at(String clock) {
        return Optional.of(time("2024-01-01T" + clock + "Z"));
    }

    @Test
    void alertsAndContactsAreLists() {
        assertThat(sla.alerts()).containsExactlyInAnyOrder(Sla.Miss.START_MISS, Sla.Miss.DURATION_MISS);
        assertThat(sla.contacts()).containsExactly("a@example.com", "b@example.com");
    }

    @Test
    void missesFollowTheDeadlines() {
        Instant late = at("09:00").orElseThrow();
        assertThat(sla.misses(at("00:10"), at("00:40"), false, late)).isEmpty();
        assertThat(sla.misses(at("00:11"), at("00:42"), false, late))
                .containsExactly(Sla.Miss.START_MISS, Sla.Miss.DURATION_MISS);
        assertThat(sla.misses(Optional.empty(), Optional.empty(), false, late))
                .containsExactly(Sla.Miss.START_MISS, Sla.Miss.END_MISS);
        assertThat(sla.misses(at("00:01"), at("00:02"), true, late)).containsExactly(Sla.Miss.END_MISS);
    }

    @Test
    void theNextDeadlineMovesWithTheJob() {
        assertThat(sla.nextDeadline(Optional.empty(), at("00:00").orElseThrow()))
                .isEqualTo(at("00:10"));
        assertThat(sla.nextDeadline(at("00:05"), at("00:06").orElseThrow())).isEqualTo(at("00:35"));
        assertThat(sla.nextDeadline(at("00:05"), at("01:01").orElseThrow())).isEmpty();
    }
}

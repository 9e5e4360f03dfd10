package dev.ladle.engine.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Ladle;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlLogFilterTest {
    /** The driver cannot parse these, so nothing is connected. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://localhost?password=Marker123",
                "jdbc:postgresql://localhost/a/b?password=Marker123",
                "jdbc:postgresql://user:Marker123@localhost/db"
            })
    void anEmbeddersLogGetsNoPasswordFromAMalformedUrl(String url, @TempDir Path home) {
        ByteArrayOutputStream logged = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
        Logger root = Logger.getLogger("");
        root.addHandler(handler);
        try {
            assertThatThrownBy(() -> Ladle.open(home, Map.of("LADLE_METASTORE_URL", url), Clock.systemUTC(), List.of()))
                    .hasMessageNotContaining("Marker123");
        } finally {
            root.removeHandler(handler);
            handler.close();
        }

        assertThat(logged.toString(UTF_8)).doesNotContain("Marker123");
    }
}

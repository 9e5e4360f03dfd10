package dev.ladle.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.secrets.SecretMasker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActionAttemptLoggerTest {
    @Test
    void aLogThatCannotBeShortenedDropsLinesAndTriesAgainAfterAMinute(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("log");
        Path obstacle = Files.createDirectory(directory.resolve("log.draft"));
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        InstantSource time = now::get;

        try (ActionAttemptLogger log = new ActionAttemptLogger(
                file, 1, new SecretMasker(), time.withZone(ZoneOffset.UTC), line -> {}, rows -> {}, id -> {})) {
            log.info("x".repeat(1 << 20));
            long full = Files.size(file);
            assertThat(full).isGreaterThan(1 << 20);
            Files.deleteIfExists(obstacle);

            now.set(Instant.EPOCH.plusSeconds(59));
            log.info("dropped");
            assertThat(Files.size(file)).isEqualTo(full);

            now.set(Instant.EPOCH.plusSeconds(60));
            log.info("kept");
        }

        assertThat(Files.size(file)).isLessThan(1 << 20);
        List<String> lines = Files.readAllLines(file);
        assertThat(lines.get(lines.size() - 2)).contains("WARN 34 bytes of this log were left out here");
        assertThat(lines.get(lines.size() - 1)).endsWith("INFO kept");
    }
}

package dev.ladle.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Flyway refuses to migrate a store once a script that it has run there has changed, if only in a comment. A store that
 * is up to date never starts Flyway, so such an edit would go unnoticed until the next script is added.
 */
class ReleasedMigrationsTest {
    @ParameterizedTest
    @CsvSource({
        "V1__runs.sql, 22d8769afa7341ab6282a08131bc3f7c2f2fc1e15f830dc0032a0e8d677638d9",
        "V2__jobs.sql, 5f5095accd65f818b89b9c1830c8d93109dfa116ed6c214d3ef909af167686ae",
        "V3__schedules.sql, 0f798e5744402dbd12f603e526bdf31523003ce6a03171c8fd5251ce7d1ab2c5",
        "V4__access.sql, 5a3940fe8dc7813ef569de50f41df12fea3b2ae41e5742d5f9256a39d46073d2"
    })
    void aReleasedScriptKeepsItsBytes(String name, String sha256) throws Exception {
        try (InputStream script = SchemaMigrations.class.getResourceAsStream("migrations/" + name)) {
            assertThat(script)
                    .as("%s is released, and must keep its name", name)
                    .isNotNull();
            assertThat(HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(script.readAllBytes())))
                    .as("%s is released: put the change into a new script", name)
                    .isEqualTo(sha256);
        }
    }
}

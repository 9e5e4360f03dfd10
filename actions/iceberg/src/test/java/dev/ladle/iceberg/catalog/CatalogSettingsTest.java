package dev.ladle.iceberg.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.settings.Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogSettingsTest {
    private static final String LAKE = "ladle.iceberg.lake.";

    @ParameterizedTest
    @CsvSource({
        "https://own/api, credential, uri, https://other/api",
        "https://own/api, credential, oauth2-server-uri, https://other/tokens",
        "https://own/api, token, rest.client.proxy.hostname, other",
        "https://own/api, header.X-Key, uri, http://own/api",
        "jdbc:postgresql://own/catalog, jdbc.password, uri, jdbc:postgresql://other/catalog",
        "jdbc:postgresql://own/catalog, jdbc.password, jdbc.PGHOST, other"
    })
    void aJobThatNamesAnotherServerMustBringItsOwnLogin(String uri, String secret, String address, String other) {
        Settings installed = new Settings(Map.of(LAKE + "uri", uri, LAKE + secret, "canary"));
        Settings redirected = installed.with(Map.of(LAKE + address, other));

        assertThatThrownBy(() -> CatalogSettings.of("lake", redirected))
                .hasMessageContainingAll(LAKE + address, LAKE + secret)
                .hasMessageNotContaining("canary");
        assertThat(CatalogSettings.of("lake", redirected.with(Map.of(LAKE + secret, "own")))
                        .properties())
                .containsEntry(secret, "own");
        assertThat(CatalogSettings.of("lake", installed.with(Map.of(LAKE + "uri", uri, LAKE + "warehouse", "w")))
                        .properties())
                .containsEntry(secret, "canary");
    }
}

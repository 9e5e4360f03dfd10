package dev.ladle.transfer.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.database.ConnectionOptions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlTlsOptionTranslatorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://h/d                                            | trust           | true
            mysql://h/d?sslMode=PREFERRED                          | trust           | true
            mysql://h/d?useSSL=false                               | disable         | false
            mysql://h/d?requireSSL=true                            | trust           | false
            mysql://h/d?useSSL=true                                | verify-ca       | false
            mysql://h/d?verifyServerCertificate=true               | verify-ca       | false
            mysql://h/d?useSSL=true&verifyServerCertificate=false  | trust           | false
            mysql://h/d?useSSL=false&sslMode=VERIFY_IDENTITY       | VERIFY_IDENTITY | false
            mariadb://h/d                                          | disable         | false
            mariadb://h/d?useSsl=true                              | verify-full     | false
            mariadb://h/d?useSsl=true&trustServerCertificate=true  | trust           | false
            mariadb://h/d?requireSSL=true                          | trust           | false
            """)
    void isNeverWeakerThanWhatWasAskedFor(String url, String mode, boolean optional) {
        Map<String, String> settings = new MySqlDriverOptions(ConnectionOptions.of("jdbc:" + url)).toMap();
        assertThat(MySqlTlsOptionTranslator.translate("jdbc:mariadb://h/d", settings, url.startsWith("mysql")))
                .isEqualTo(optional);
        assertThat(settings).containsOnly(Map.entry("sslMode", mode));
    }

    @Test
    void renamesWhatItCanAndRefusesTheRest() {
        Map<String, String> settings = new MySqlDriverOptions(
                        ConnectionOptions.of(
                                "jdbc:mysql://h/d?sslMode=VERIFY_CA&enabledTLSProtocols=TLSv1.3&trustCertificateKeyStoreUrl=file%3A/ca.p12"))
                .toMap();
        MySqlTlsOptionTranslator.translate("jdbc:mariadb://h/d", settings, true);
        assertThat(settings)
                .containsEntry("enabledSslProtocolSuites", "TLSv1.3")
                .containsEntry("trustStore", "file:/ca.p12");
        settings.put("sslContextProvider", "x");
        assertThatThrownBy(() -> MySqlTlsOptionTranslator.translate("jdbc:mariadb://h/d", settings, true))
                .hasMessageContaining("would ignore the option sslContextProvider");
        assertThatThrownBy(() -> MySqlTlsOptionTranslator.translate(
                        "jdbc:mariadb://(host=h,sslMode=REQUIRED)/d", new HashMap<>(), true))
                .hasMessageContaining("for one host");
    }
}

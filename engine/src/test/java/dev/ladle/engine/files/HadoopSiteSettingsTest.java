package dev.ladle.engine.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.text.PropertiesAndXmlFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HadoopSiteSettingsTest {
    @TempDir
    Path site;

    @ParameterizedTest
    @CsvSource({
        "'', '', local, false",
        "'', '', yarn, true",
        "'', rm:8032, local, true",
        "'', local, yarn, false",
        "local, rm:8032, yarn, false",
        "YARN, local, local, true"
    })
    void theSettingBeatsTheActionWhichBeatsTheSiteFiles(
            String setting, String manager, String framework, boolean onYarn) throws IOException {
        Files.writeString(
                site.resolve("mapred-site.xml"),
                "<configuration><property><name>mapreduce.framework.name</name><value>" + framework
                        + "</value></property></configuration>");
        Settings settings = new Settings(Map.of("ladle.runner", setting, HadoopSiteSettings.RESOURCE_MANAGER, manager));
        HadoopSiteSettings cluster =
                new HadoopSiteSettings(Map.of("HADOOP_CONF_DIR", site.toString()), new Settings(Map.of()));

        assertThat(cluster.runsOnYarn(settings, new PathResolutionContext("etl", "/", Optional.empty()), Remap.NONE))
                .isEqualTo(onYarn);
    }

    @ParameterizedTest
    @CsvSource({
        "proxy.password, proxy.host, SSE-KMS, true",
        "encryption.key, endpoint, SSE-C, true",
        "encryption.key, bucket.lake.endpoint, SSE-C, true",
        "bucket.lake.encryption.key, endpoint, SSE-C, true",
        "bucket.lake.encryption.key, bucket.other.endpoint, SSE-C, false",
        "encryption.key, endpoint, SSE-KMS, false",
        "secret.key, endpoint, SSE-C, false"
    })
    void aJobCannotRedirectTheSecretsThatS3Sends(String secret, String address, String encryption, boolean refused)
            throws IOException {
        Files.writeString(
                site.resolve("core-site.xml"),
                PropertiesAndXmlFormats.asConfiguration(Map.of(
                        "fs.s3a." + secret,
                        "canary",
                        "fs.s3a." + address,
                        "own",
                        "fs.s3a.encryption.algorithm",
                        encryption)));
        Settings installed = new Settings(Map.of());
        HadoopSiteSettings cluster = new HadoopSiteSettings(Map.of("HADOOP_CONF_DIR", site.toString()), installed);
        Settings redirected = installed.with(Map.of("fs.s3a." + address, "other"));

        cluster.configuration(installed.with(Map.of("fs.s3a." + address, "own")), Remap.NONE);
        cluster.configuration(redirected.with(Map.of("fs.s3a." + secret, "given")), Remap.NONE);
        if (refused) {
            assertThatThrownBy(() -> cluster.configuration(redirected, Remap.NONE))
                    .hasMessageContainingAll("fs.s3a." + address, "fs.s3a." + secret)
                    .hasMessageNotContaining("canary");
        } else {
            assertThat(cluster.configuration(redirected, Remap.NONE).get("fs.s3a." + address))
                    .isEqualTo("other");
        }
    }
}

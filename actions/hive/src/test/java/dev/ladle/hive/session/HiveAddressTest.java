package dev.ladle.hive.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.task.Monitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which servers get the installation's password. None is contacted. */
class HiveAddressTest {
    private static final String PASSWORD = "ladle.hive.password";

    @TempDir
    Path directory;

    private final Map<String, String> installed = new HashMap<>(Map.of(PASSWORD, "stored"));

    @Test
    void theInstallationsPasswordGoesOnlyToItsOwnServer() {
        assertThat(password("jdbc:hive2://own/default", Map.of())).isEmpty();
        installed.put(HiveAddress.URL, "jdbc:hive2://own:10000/default;ssl=true");

        assertThat(password("", Map.of())).contains("stored");
        assertThat(password("jdbc:hive2://OWN/shop;ssl=true?a=b", Map.of())).contains("stored");
        assertThat(password("jdbc:hive2://own/default", Map.of())).isEmpty();
        assertThat(password("jdbc:hive2://own:10001/default;ssl=true", Map.of()))
                .isEmpty();
        assertThat(password("jdbc:hive2://other/default;ssl=true", Map.of())).isEmpty();
        assertThat(password("", Map.of(HiveAddress.URL, "jdbc:hive2://other/;ssl=true")))
                .isEmpty();
        assertThat(password("jdbc:hive2://other", Map.of(PASSWORD, "stored"))).contains("stored");
    }

    @Test
    void theInstallationMayNameItsServerInASiteFile() throws IOException {
        Files.writeString(directory.resolve("hive-site.xml"), """
                <configuration><property>
                <name>hive.server2.thrift.bind.host</name><value>own</value>
                </property></configuration>""");

        assertThat(password("", Map.of())).contains("stored");
        assertThat(password("", Map.of(HiveSiteUrlResolver.HOST, "other"))).isEmpty();
        assertThat(password("", Map.of("hive2.jdbc.url", "jdbc:hive2://other"))).isEmpty();
    }

    @Test
    void thePasswordFollowsOnlyTheInstallationsRemapFile() throws IOException {
        Path file = Files.writeString(directory.resolve("moved"), "jdbc:hive2://own jdbc:hive2://new");
        Map<String, String> remap = Map.of("ladle.remap", file.toString());
        installed.put(HiveAddress.URL, "jdbc:hive2://own/default");
        assertThat(password("", remap)).isEmpty();

        installed.put(HiveAddress.URL, "jdbc:hive2://own/default;password=stored");
        assertThatThrownBy(() -> password("", remap)).hasMessageContaining("ladle.hive.url holds a password");

        installed.putAll(remap);
        assertThat(password("", Map.of())).contains("stored");
    }

    private Optional<String> password(String url, Map<String, String> ofJob) {
        Ladle.Builder builder =
                Ladle.builder(directory.resolve("home")).environment(Map.of("HIVE_CONF_DIR", directory.toString()));
        installed.forEach(builder::setting);
        try (Ladle ladle = builder.open()) {
            return Engine.of(ladle)
                    .command(
                            Monitor.ofLines(line -> {}),
                            workplace -> HiveAddress.find(Optional.of(url), workplace.with(ofJob, List.of())))
                    .password();
        }
    }
}

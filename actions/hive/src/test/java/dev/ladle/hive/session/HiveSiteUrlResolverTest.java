package dev.ladle.hive.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HiveSiteUrlResolverTest {
    @Test
    void theServersOwnSettingsGiveItsUrl() {
        assertThat(url("server2.thrift.bind.host=h")).contains("jdbc:hive2://h:10000/default");
        assertThat(url("server2.thrift.bind.host=h", "server2.thrift.port=1", "server2.authentication=NOSASL"))
                .contains("jdbc:hive2://h:1/default;auth=noSasl");
        assertThat(url(
                        "server2.thrift.bind.host=h",
                        "server2.transport.mode=http",
                        "server2.use.SSL=true",
                        "server2.authentication=kerberos",
                        "server2.authentication.kerberos.principal=hive/_HOST@R"))
                .contains("jdbc:hive2://h:10001/default;transportMode=http;httpPath=cliservice;ssl=true"
                        + ";principal=hive/_HOST@R");
        assertThat(url("server2.support.dynamic.service.discovery=true", "zookeeper.quorum=a, b:1"))
                .contains("jdbc:hive2://a:2181,b:1/default;serviceDiscoveryMode=zooKeeper"
                        + ";zooKeeperNamespace=hiveserver2");
    }

    @Test
    void aHostIsNeverGuessed() {
        assertThat(url("metastore.uris=thrift://h:9083", "server2.thrift.port=1"))
                .isEmpty();
        assertThat(url("server2.thrift.bind.host=0.0.0.0")).isEmpty();
    }

    private static Optional<String> url(String... settings) {
        Map<String, String> site = new HashMap<>();
        for (String setting : settings) {
            site.put("hive." + setting.split("=")[0], setting.split("=")[1]);
        }
        return HiveSiteUrlResolver.url(new Settings(site));
    }
}

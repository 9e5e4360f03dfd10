package dev.ladle.hive.session;

import static java.util.stream.Collectors.joining;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.properties.PropertyFileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** Works out HiveServer2's URL from the settings that the server itself runs with. */
final class HiveSiteUrlResolver {
    static final String HOST = "hive.server2.thrift.bind.host";
    private static final String FILE = "hive-site.xml";

    private HiveSiteUrlResolver() {}

    /** Weakest first: the file in HIVE_CONF_DIR, the one in the working directory, then the action's settings. */
    static Optional<String> url(Workplace workplace) {
        return url(installedFile(workplace)
                .with(read(workplace.workingDirectory().resolve(FILE)))
                .with(workplace.settings().asMap()));
    }

    /** As {@link #url(Workplace)}, without the files and settings that a job has brought. */
    static Optional<String> installedUrl(Workplace workplace) {
        return url(
                installedFile(workplace).with(workplace.settings().installed().asMap()));
    }

    static Optional<String> url(Settings site) {
        return site.flag("hive.server2.support.dynamic.service.discovery", false)
                ? site.text("hive.zookeeper.quorum").map(quorum -> discovered(quorum, site))
                : site.text(HOST).filter(host -> !host.equals("0.0.0.0")).map(host -> direct(host, site));
    }

    /** Each server publishes its transport and principal in ZooKeeper. */
    private static String discovered(String quorum, Settings site) {
        long port = site.number("hive.zookeeper.client.port", 2181);
        return Arrays.stream(quorum.split(",", -1))
                        .map(String::strip)
                        .map(host -> host.contains(":") ? host : host + ":" + port)
                        .collect(joining(",", "jdbc:hive2://", "/default"))
                + ";serviceDiscoveryMode=zooKeeper;zooKeeperNamespace="
                + site.text("hive.server2.zookeeper.namespace").orElse("hiveserver2");
    }

    private static String direct(String host, Settings site) {
        boolean http = site.text("hive.server2.transport.mode").orElse("").equalsIgnoreCase("http");
        long port = http
                ? site.number("hive.server2.thrift.http.port", 10_001)
                : site.number("hive.server2.thrift.port", 10_000);
        StringBuilder url = new StringBuilder("jdbc:hive2://" + host + ":" + port + "/default");
        if (http) {
            url.append(";transportMode=http;httpPath=")
                    .append(site.text("hive.server2.thrift.http.path").orElse("cliservice"));
        }
        if (site.flag("hive.server2.use.SSL", false)) {
            url.append(";ssl=true");
        }
        String authentication = site.text("hive.server2.authentication").orElse("NONE");
        if (authentication.equalsIgnoreCase("NOSASL")) {
            url.append(";auth=noSasl");
        } else if (authentication.equalsIgnoreCase("KERBEROS")) {
            String name = "hive.server2.authentication.kerberos.principal";
            url.append(";principal=")
                    .append(site.text(name)
                            .orElseThrow(() -> new LadleException(FILE + " asks for Kerberos, but lacks " + name)));
            site.text("hive.server2.thrift.sasl.qop")
                    .ifPresent(protection -> url.append(";saslQop=").append(protection));
        }
        return url.toString();
    }

    private static Settings installedFile(Workplace workplace) {
        String directory = workplace.environment().getOrDefault("HIVE_CONF_DIR", "");
        return new Settings(directory.isBlank() ? Map.of() : read(Path.of(directory, FILE)));
    }

    private static Map<String, String> read(Path file) {
        try {
            return Files.exists(file) ? PropertyFileReader.read(Files.readAllBytes(file), file.toString()) : Map.of();
        } catch (IOException e) {
            throw new LadleException("cannot read " + file + ": " + FailureMessages.message(e), e);
        }
    }
}

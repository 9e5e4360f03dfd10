package dev.ladle.schema.xml;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;

/** The XSDs in the oozie-client jar, by namespace. */
final class OozieXsdCatalog {
    private static final Pattern NAMESPACE = Pattern.compile("uri:oozie:([a-z0-9-]+):(.*)");
    private static final Map<String, List<String>> VERSIONS = Map.ofEntries(
            Map.entry("workflow", List.of("0.1", "0.2", "0.2.5", "0.3", "0.4", "0.4.5", "0.5", "1.0")),
            Map.entry("coordinator", List.of("0.1", "0.2", "0.3", "0.4", "0.5")),
            Map.entry("bundle", List.of("0.1", "0.2")),
            Map.entry("sla", List.of("0.1", "0.2")),
            Map.entry("distcp-action", List.of("0.1", "0.2", "1.0")),
            Map.entry("email-action", List.of("0.1", "0.2")),
            Map.entry("git-action", List.of("1.0")),
            Map.entry("hive-action", List.of("0.2", "0.3", "0.4", "0.5", "0.6", "1.0")),
            Map.entry("hive2-action", List.of("0.1", "0.2", "1.0")),
            Map.entry("shell-action", List.of("0.1", "0.2", "0.3", "1.0")),
            Map.entry("spark-action", List.of("0.1", "0.2", "1.0")),
            Map.entry("sqoop-action", List.of("0.2", "0.3", "0.4", "1.0")),
            Map.entry("ssh-action", List.of("0.1", "0.2")));

    private OozieXsdCatalog() {}

    /** The {@code sqoop-action} of {@code uri:oozie:sqoop-action:0.2}; empty for a namespace of another form. */
    static String family(String namespace) {
        var matcher = NAMESPACE.matcher(namespace);
        return matcher.matches() ? matcher.group(1) : "";
    }

    /** Oldest first. */
    static List<String> namespaces(String family) {
        return VERSIONS.getOrDefault(family, List.of()).stream()
                .map(version -> "uri:oozie:" + family + ":" + version)
                .toList();
    }

    static Source source(String namespace) {
        URL url = Objects.requireNonNull(OozieXsdCatalog.class.getResource("/" + fileName(namespace)), namespace);
        try (var in = url.openStream()) {
            // Names are matched with ([a-z]([a-z0-9])*){1,39}. The count limits nothing, and with it a long
            // name that ends in a wrong character takes exponential time to refuse.
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8).replace(")*){1,39}", ")*)");
            return new StreamSource(new StringReader(text), url.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String fileName(String namespace) {
        String name = namespace.substring("uri:oozie:".length()).replace(':', '-') + ".xsd";
        if (name.equals("sla-0.1.xsd")) {
            // The jar has two schemas for this namespace. This is the one that an Oozie server validates with.
            return "gms-oozie-" + name;
        }
        return name.contains("-action-") ? name : "oozie-" + name;
    }
}

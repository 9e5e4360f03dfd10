package dev.ladle.iceberg.catalog;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.database.ConnectionOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The {@code ladle.iceberg.NAME.*} settings of one catalog, without that prefix. */
public record CatalogSettings(String name, Map<String, String> properties) {
    private static final String PREFIX = "ladle.iceberg.";

    /** Iceberg's names for the settings of S3, and Hadoop's, through which Ladle reaches it. */
    private static final Map<String, String> S3_SETTINGS = Map.of(
            "s3.endpoint", "fs.s3a.endpoint",
            "s3.access-key-id", "fs.s3a.access.key",
            "s3.secret-access-key", "fs.s3a.secret.key",
            "s3.session-token", "fs.s3a.session.token",
            "s3.path-style-access", "fs.s3a.path.style.access",
            "client.region", "fs.s3a.endpoint.region");

    /** The properties that decide who receives a login. A JDBC driver may take its server from any of its own. */
    private static final Pattern ADDRESS = Pattern.compile(
            "uri|oauth2-server-uri|rest\\.client\\.proxy\\.(hostname|port)|jdbc\\.(?!(user|password|schema-version|strict-mode|init-catalog-tables)$).*");

    public static CatalogSettings of(String name, Settings settings) {
        String prefix = PREFIX + name + ".";
        Map<String, String> properties = propertiesOf(name, settings);
        if (!properties.containsKey("uri")) {
            throw new LadleException("There is no Iceberg catalog " + name + ". Set " + prefix
                    + "uri, and for JDBC also " + prefix + "warehouse");
        }
        CatalogSettings catalog = new CatalogSettings(name, Map.copyOf(properties));
        String type = properties.getOrDefault(
                "catalog-impl", properties.getOrDefault("type", catalog.isJdbc() ? "jdbc" : "rest"));
        if (!type.matches(catalog.isJdbc() ? "jdbc|.*\\.JdbcCatalog" : "rest|.*\\.RESTCatalog")
                || !catalog.address().matches("(?s)(jdbc|https?):.*")) {
            throw new LadleException("The Iceberg catalog " + name + " has the type " + type + " and the URI "
                    + catalog.address() + ". Ladle takes the type rest with an HTTP URI, and jdbc with a JDBC URL");
        }
        for (String key : properties.keySet()) {
            if (key.startsWith("s3.") && !S3_SETTINGS.containsKey(key)) {
                throw new LadleException(prefix + key + " is not supported. Give Hadoop's fs.s3a setting for it");
            }
        }
        catalog.requireSecretsStayWithTheirServer(settings);
        return catalog;
    }

    /** The passwords that their names do not give away: those in the URI, the secret half of a credential, and headers. */
    public List<String> secrets() {
        List<String> secrets =
                new ArrayList<>(isJdbc() ? ConnectionOptions.of(uri()).secrets() : List.of());
        properties.forEach((key, value) -> {
            if (key.equals("credential") || key.equalsIgnoreCase("header.Authorization")) {
                secrets.add(value.replaceFirst("^[^: ]*[: ]", ""));
            }
        });
        return secrets;
    }

    boolean isJdbc() {
        return uri().startsWith("jdbc:");
    }

    /** The URI without credentials. */
    String address() {
        return isJdbc() ? ConnectionOptions.of(uri()).address() : uri().replaceFirst("//[^/]*@", "//");
    }

    private void requireSecretsStayWithTheirServer(Settings settings) {
        String prefix = PREFIX + name + ".";
        Map<String, String> installed = propertiesOf(name, settings.installed());
        Optional<String> address = properties.keySet().stream()
                .filter(key ->
                        ADDRESS.matcher(key).matches() && !Objects.equals(properties.get(key), installed.get(key)))
                .findFirst();
        Settings harmless = new Settings(installed).withoutSecrets();
        installed.forEach((key, value) -> {
            boolean secret = !harmless.asMap().containsKey(key)
                    || key.startsWith("header.")
                    || !new SecretMasker().mask(value).equals(value);
            if (address.isPresent() && secret && !key.startsWith("s3.") && !settings.isOverridden(prefix + key)) {
                throw new LadleException(
                        "This job changes " + prefix + address.get() + ", but " + prefix + key
                                + " is only for the installation's server. Give that too, or give the job's catalog another name");
            }
        });
    }

    /** What a catalog's properties say of its files, as Hadoop's settings. */
    public static Map<String, String> fileSystemSettings(String name, Settings settings) {
        Map<String, String> properties = propertiesOf(name, settings);
        return S3_SETTINGS.entrySet().stream()
                .filter(setting -> properties.containsKey(setting.getKey()))
                .collect(Collectors.toMap(
                        Map.Entry::getValue, setting -> properties.getOrDefault(setting.getKey(), "")));
    }

    private static Map<String, String> propertiesOf(String name, Settings settings) {
        String prefix = PREFIX + name + ".";
        return settings.asMap().entrySet().stream()
                .filter(setting -> setting.getKey().startsWith(prefix))
                .collect(Collectors.toMap(setting -> setting.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    private String uri() {
        return properties.getOrDefault("uri", "");
    }

    @Override
    public String toString() {
        return name;
    }
}

package dev.ladle.sqoop.options;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.text.PropertiesAndXmlFormats;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.secrets.SecretNameClassifier;
import dev.ladle.sqoop.arguments.FlagFileReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The properties that a command passes to its JDBC driver. */
public final class JdbcDriverProperties {
    private JdbcDriverProperties() {}

    public static Map<String, String> of(SqoopCommand command, LocalPathResolver files) {
        return command.text(Flag.CONNECTION_PARAM_FILE)
                .map(name -> read(files.forReading(name)))
                .or(() -> command.text(Flag.CONNECTION_PARAMS))
                .map(JdbcDriverProperties::parse)
                .orElse(Map.of());
    }

    private static String read(Path file) {
        String text = FlagFileReader.read("connection parameter file", file);
        try {
            return spell(PropertyFileReader.properties(text.getBytes(StandardCharsets.UTF_8), file.toString()));
        } catch (DefinitionException e) {
            throw new LadleException(String.valueOf(e.getMessage()), e);
        }
    }

    public static Map<String, String> parse(String text) {
        Map<String, String> values = new HashMap<>(PropertiesAndXmlFormats.fromProperties(text)
                .orElseThrow(() -> new LadleException(
                        "The connection parameters have a broken \\u escape. Write a backslash as \\\\")));
        values.replaceAll(JdbcDriverProperties::value);
        return values;
    }

    /** The text that {@link #parse} reads back. */
    public static String spell(Map<String, String> parameters) {
        return PropertiesAndXmlFormats.asProperties(parameters);
    }

    /** A driver would read {@code ssl=true } with its trailing blank as false. A password keeps its blanks. */
    private static String value(String name, String value) {
        return SecretNameClassifier.isSecret(name) ? value : value.stripTrailing();
    }
}

package dev.ladle.engine.application;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * An application as a user names it.
 *
 * @param application a directory, an XML file or a properties file, on local disk or as a URI
 * @param config the properties file to use in place of the application's own {@code job.properties}
 * @param properties these override those of the file
 * @param localRoot makes the run a sandbox run whose files lie below this directory
 * @param live whether a sandbox run may write to databases, send e-mail and use ssh
 */
public record Request(
        String application,
        Optional<Path> config,
        Map<String, String> properties,
        Optional<Path> localRoot,
        boolean live) {
    public Request {
        properties = Map.copyOf(properties);
    }

    public static Request of(Path application, Map<String, String> properties) {
        return new Request(application.toString(), Optional.empty(), properties, Optional.empty(), false);
    }

    public Request rehearsedIn(Path root) {
        return new Request(application, config, properties, Optional.of(root), live);
    }

    @Override
    public String toString() {
        return application;
    }
}

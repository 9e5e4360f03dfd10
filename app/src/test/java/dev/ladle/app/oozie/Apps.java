package dev.ladle.app.oozie;

import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.xml.XmlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;
import java.util.stream.Collectors;

/** Writes applications for tests, and the properties that submit them. */
public final class Apps {
    private final Path directory;

    public Apps(Path directory) {
        this.directory = directory;
    }

    public static String action(String name, String body, String ok) {
        return "<action name='%s'>%s<ok to='%s'/><error to='fail'/></action>\n".formatted(name, body, ok);
    }

    /** It starts at the node {@code first}, and has the nodes {@code fail} and {@code end}. */
    public Path workflow(String name, String nodes) {
        return write(name + "/workflow.xml", """
                <workflow-app xmlns='uri:oozie:workflow:0.5' name='%s'>
                <start to='first'/>
                %s<kill name='fail'><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
                <end name='end'/>
                </workflow-app>
                """.formatted(name, nodes)).getParent();
    }

    /** Daily from 1 January 2020 up to {@code ${end}}. It gives its workflow the day of the month as {@code ${day}}. */
    public Path coordinator(String name, Path workflow, String controlsAndData) {
        return write(name + "/coordinator.xml", """
                <coordinator-app xmlns='uri:oozie:coordinator:0.4' name='%s' frequency='${coord:days(1)}'
                    start='2020-01-01T00:00Z' end='${end}' timezone='UTC'>
                %s
                <action><workflow><app-path>%s</app-path><configuration>
                <property><name>day</name><value>${coord:formatTime(coord:nominalTime(), 'd')}</value></property>
                </configuration></workflow></action>
                </coordinator-app>
                """.formatted(name, controlsAndData, workflow))
                .getParent();
    }

    /** Each coordinator is named after its directory, and has that name as {@code ${label}}. */
    public Path bundle(String name, Path... coordinators) {
        String members = Arrays.stream(coordinators)
                .map(path ->
                        ("<coordinator name='%1$s'><app-path>%2$s</app-path><configuration><property><name>label</name>"
                                        + "<value>%1$s</value></property></configuration></coordinator>\n")
                                .formatted(path.getFileName(), path))
                .collect(Collectors.joining());
        return write(name + "/bundle.xml", """
                <bundle-app xmlns='uri:oozie:bundle:0.2' name='%s'>
                <controls><kick-off-time>2020-01-01T00:00Z</kick-off-time></controls>
                %s</bundle-app>
                """.formatted(name, members)).getParent();
    }

    public static Properties properties(Path app, String... namesAndValues) {
        String kind = Files.exists(app.resolve("bundle.xml"))
                ? "bundle"
                : Files.exists(app.resolve("coordinator.xml")) ? "coord" : "wf";
        Properties properties = of(namesAndValues);
        properties.putIfAbsent("user.name", "etl");
        properties.setProperty("oozie." + kind + ".application.path", app.toString());
        return properties;
    }

    public static Properties of(String... namesAndValues) {
        Properties properties = new Properties();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            properties.setProperty(namesAndValues[i], namesAndValues[i + 1]);
        }
        return properties;
    }

    /** The properties in a job's {@code conf}, as a script reads them to send them back. */
    static Properties shown(String configuration) {
        Properties properties = new Properties();
        properties.putAll(PropertyFileReader.configuration(
                XmlReader.read(configuration.getBytes(StandardCharsets.UTF_8), "conf")));
        return properties;
    }

    /** Writes the application's {@code job.properties}. */
    public static Path propertiesFile(Path app, String... namesAndValues) throws IOException {
        Path file = app.resolve("job.properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            properties(app, namesAndValues).store(out, null);
        }
        return file;
    }

    public Path write(String name, String content) {
        try {
            Files.createDirectories(directory.resolve(name).getParent());
            return Files.writeString(directory.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

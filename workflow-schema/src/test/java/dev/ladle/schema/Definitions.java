package dev.ladle.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.time.CoordinatorTimeSettings;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.OozieXmlDocumentKind;
import dev.ladle.schema.xml.OozieXsdValidator;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.Problem;
import dev.ladle.schema.xml.XmlReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Builds small definitions for tests. */
public final class Definitions {
    public static final OozieXsdValidator SCHEMAS = new OozieXsdValidator();
    public static final Place HERE = new Place("test.xml", 3, 7);

    private Definitions() {}

    public static Element element(String xml) {
        return XmlReader.read(xml.getBytes(UTF_8), "test.xml");
    }

    /** A workflow that starts at the node {@code a} and has the nodes {@code fail} and {@code end}. */
    public static String workflowXml(String nodes) {
        return "<workflow-app xmlns='uri:oozie:workflow:0.5' name='w'>\n<start to='a'/>\n" + nodes
                + "\n<kill name='fail'><message>failed</message></kill>\n<end name='end'/>\n</workflow-app>";
    }

    public static Workflow workflow(String nodes) {
        return read(workflowXml(nodes));
    }

    public static Workflow read(String xml) {
        return Workflow.read(xml.getBytes(UTF_8), "test.xml", SCHEMAS);
    }

    public static String action(String name, String ok, String error) {
        return "<action name='%s'><fs/><ok to='%s'/><error to='%s'/></action>\n".formatted(name, ok, error);
    }

    public static String sqoop(String inside) {
        return "<action name='a'><sqoop xmlns='uri:oozie:sqoop-action:0.4'>" + inside
                + "</sqoop><ok to='end'/><error to='fail'/></action>";
    }

    public static String coordinatorXml(
            String frequency, String start, String end, String zone, String inside, String value) {
        return """
                <coordinator-app xmlns="uri:oozie:coordinator:0.5" name="c" frequency="%s" start="%s" end="%s" timezone="%s">
                %s
                <action><workflow><app-path>/apps/w</app-path>
                <configuration><property><name>v</name><value>%s</value></property></configuration>
                </workflow></action>
                </coordinator-app>""".formatted(frequency, start, end, zone, inside, value);
    }

    public static Coordinator coordinator(
            String xml, Map<String, String> properties, CoordinatorTimeSettings settings) {
        return Coordinator.of(
                SCHEMAS.read(xml.getBytes(UTF_8), "test.xml", OozieXmlDocumentKind.COORDINATOR),
                properties,
                settings,
                (path, place) -> {
                    throw new DefinitionException(place, "no file " + path);
                });
    }

    public static List<String> times(
            String frequency, String start, String end, String zone, CoordinatorTimeSettings settings) {
        return coordinator(coordinatorXml(frequency, start, end, zone, "", "x"), Map.of(), settings)
                .times()
                .map(settings.processing()::format)
                .toList();
    }

    public static Instant time(String text) {
        return OozieProcessingTimeZone.UTC.parse(text, HERE);
    }

    public static List<String> messages(List<Problem> problems) {
        return problems.stream()
                .map(problem -> problem.place().line() + ": " + problem.message())
                .toList();
    }
}

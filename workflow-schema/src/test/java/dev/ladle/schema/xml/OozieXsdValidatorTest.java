package dev.ladle.schema.xml;

import static dev.ladle.schema.Definitions.SCHEMAS;
import static dev.ladle.schema.Definitions.action;
import static dev.ladle.schema.Definitions.element;
import static dev.ladle.schema.Definitions.messages;
import static dev.ladle.schema.Definitions.read;
import static dev.ladle.schema.Definitions.sqoop;
import static dev.ladle.schema.Definitions.workflowXml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.schema.workflow.WorkflowNode;
import java.io.IOException;
import java.net.JarURLConnection;
import java.util.List;
import java.util.jar.JarEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OozieXsdValidatorTest {
    private static List<String> check(String xml) {
        return messages(SCHEMAS.check(element(xml)));
    }

    @Test
    void everySchemaInOoziesJarIsUsed() throws IOException {
        var jar = ((JarURLConnection)
                        getClass().getResource("/oozie-common-1.0.xsd").openConnection())
                .getJarFile();
        List<String> namespaces = jar.stream()
                .map(JarEntry::getName)
                .filter(name -> name.endsWith(".xsd") && !name.contains("common"))
                .map(name -> "uri:oozie:"
                        + name.replaceAll("^(gms-)?oozie-|\\.xsd$", "").replaceAll("-(?=[\\d.]+$)", ":"))
                .toList();
        assertThat(namespaces).hasSize(46);
        for (String namespace : namespaces) {
            assertThat(check(workflowXml(
                            action("a", "end", "fail").replace("<fs/>", "<nothing xmlns='" + namespace + "'/>"))))
                    .as(namespace)
                    .singleElement()
                    .asString()
                    .contains("<nothing> is not");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1", "0.2", "0.2.5", "0.3", "0.4", "0.4.5", "0.5", "1.0"})
    void everyWorkflowVersionIsRead(String version) {
        for (String sqoop : List.of("0.2", "0.3", "0.4", "1.0")) {
            String xml = workflowXml(sqoop("<job-tracker>j</job-tracker><name-node>n</name-node><command>x</command>"))
                    .replace("workflow:0.5", "workflow:" + version)
                    .replace("action:0.4", "action:" + sqoop);
            assertThat(read(xml).actions())
                    .extracting(WorkflowNode.Action::type)
                    .containsExactly("sqoop");
        }
    }

    @Test
    void severalErrorsAreReportedInPlainWords() {
        assertThat(check(workflowXml("""
                        <action name='a' retries='3'><fs/><ok to='b.c'/><error/></action>
                        <action name='b'><fs>text</fs><ok to='end'/></action>""")))
                .containsExactly(
                        "3: <action> has no attribute retries in uri:oozie:workflow:0.5",
                        "3: to=\"b.c\" of <ok> is not a name; a name starts with a letter and holds only letters, digits, - and _",
                        "3: <error> needs the attribute to",
                        "4: <fs> holds elements only, but has text between them",
                        "4: <action> is incomplete; it needs <error>");
    }

    @Test
    void aLongNameWithAWrongCharacterIsRefusedWithoutBacktracking() {
        assertThat(check(workflowXml(action("a".repeat(5000) + ".", "end", "fail"))))
                .singleElement()
                .asString()
                .contains("is not a name");
    }

    @Test
    void namespaceSlipsAreNamed() {
        assertThat(check("<workflow-app name='w'/>"))
                .singleElement()
                .asString()
                .contains("has no xmlns", "uri:oozie:workflow:1.0");
        assertThat(check(workflowXml(sqoop("").replace("0.4", "0.9"))))
                .singleElement()
                .asString()
                .contains("unknown xmlns", "sqoop-action:0.2");
        assertThat(check(workflowXml(action("a", "end", "fail").replace("<fs/>", "<sqoop/>"))))
                .singleElement()
                .asString()
                .contains("needs its own namespace");
    }

    @Test
    void aDatasetsFileNeedsNoNamespace() {
        String dataset =
                "<datasets><dataset name='d' frequency='5' initial-instance='x' timezone='UTC'>%s</dataset></datasets>";
        assertThat(check(dataset.formatted("<uri-template>/d</uri-template>"))).isEmpty();
        assertThat(check(dataset.formatted(""))).containsExactly("1: <dataset> is incomplete; it needs <uri-template>");
    }
}

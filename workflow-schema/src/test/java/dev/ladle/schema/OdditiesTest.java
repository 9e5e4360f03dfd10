package dev.ladle.schema;

import static dev.ladle.schema.Definitions.HERE;
import static dev.ladle.schema.Definitions.SCHEMAS;
import static dev.ladle.schema.Definitions.action;
import static dev.ladle.schema.Definitions.element;
import static dev.ladle.schema.Definitions.messages;
import static dev.ladle.schema.Definitions.read;
import static dev.ladle.schema.Definitions.sqoop;
import static dev.ladle.schema.Definitions.times;
import static dev.ladle.schema.Definitions.workflow;
import static dev.ladle.schema.Definitions.workflowXml;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.time.CoordinatorTimeSettings;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.workflow.ForkJoinValidator;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowElFunctions;
import dev.ladle.schema.workflow.WorkflowGraphValidator;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.OozieXmlDocumentKind;
import dev.ladle.schema.xml.OozieXsdValidator;
import dev.ladle.schema.xml.XmlReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The untidy things that published Oozie applications hold. */
class OdditiesTest {
    private static final ExpressionEvaluator EVALUATOR =
            WorkflowElFunctions.beforeRun(Map.of("a", "A", "n", "1", "a.b", "dotted"));

    private static String command(String text) {
        return EVALUATOR
                .resolve(workflow(sqoop("<command>" + text + "</command>"))
                        .actions()
                        .get(0)
                        .body())
                .requiredChild("command")
                .text();
    }

    private static Map<String, String> properties(String text) {
        return OozieJobPropertyRules.resolve(
                List.of(), List.of(PropertyFileReader.read(text.getBytes(UTF_8), "job.properties")), "job.properties");
    }

    @Test
    void commentsAreNotEvaluatedAndPartWords() {
        assertThat(command("import<!-- ${unset} -->--table")).isEqualTo("import --table");
    }

    @Test
    void paddingIsTrimmedAtTheEndsOnly() {
        assertThat(command("\n   import\n  --table  t \t\n")).isEqualTo("import\n  --table  t");
    }

    @Test
    void aFileIsKnownByItsContentNotItsName() {
        assertThat(OozieXmlDocumentKind.of(XmlReader.read(workflowXml("").getBytes(UTF_8), "nightly-load.xml")))
                .isEqualTo(OozieXmlDocumentKind.WORKFLOW);
    }

    @Test
    void crlfReadsLikeLf() {
        assertThat(command("a\r\nb")).isEqualTo("a\nb");
        assertThat(properties("a=1\r\nb=2\r\n")).isEqualTo(Map.of("a", "1", "b", "2"));
    }

    @Test
    void aByteOrderMarkIsIgnored() {
        assertThat(read("\uFEFF<?xml version='1.0'?>" + workflowXml(action("a", "end", "fail")))
                        .name())
                .isEqualTo("w");
        assertThat(properties("\uFEFFa=1")).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void aDoctypeIsRefused() {
        assertThatThrownBy(() -> element("<!DOCTYPE a [<!ENTITY e 'x'>]>\n<a>&e;</a>"))
                .hasMessageContainingAll("test.xml:1", "DOCTYPE is not allowed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1", "windows-1252", "UTF-16"})
    void theDeclaredEncodingIsUsed(String encoding) {
        byte[] bytes = ("<?xml version='1.0' encoding='" + encoding + "'?><a>caf\u00e9</a>")
                .getBytes(Charset.forName(encoding));
        assertThat(XmlReader.read(bytes, "f").text()).isEqualTo("caf\u00e9");
    }

    @Test
    void cdataAndCharacterReferencesAreText() {
        assertThat(command("<![CDATA[a < ${a}]]> &#39;x&#39;")).isEqualTo("a < A 'x'");
    }

    @Test
    void emptyElementsAndAttributesPass() {
        Workflow workflow = read(workflowXml(
                        sqoop(
                                "<prepare/><configuration><property><name>p</name><value/></property></configuration><command>x</command>"))
                .replace("<start", "<global/><credentials/><start")
                .replace("name='a'", "name='a' cred=''"));
        assertThat(workflow.actions().get(0).credentials()).isEmpty();
        assertThat(PropertyFileReader.configurationIn(workflow.actions().get(0).body()))
                .isEmpty();
    }

    @Test
    void aWorkflowNameIsAnyText() {
        assertThat(read(workflowXml(action("a", "end", "fail")).replace("name='w'", "name='My \u6d41\u7a0b'"))
                        .name())
                .isEqualTo("My \u6d41\u7a0b");
    }

    @Test
    void aNodeNameMayHave128Characters() {
        String name = "n".repeat(128);
        assertThat(workflow(action("a", name, "fail") + action(name, "end", "fail"))
                        .nodes())
                .containsKey(name);
        assertThatThrownBy(() -> workflow(action("a", name + "n", "fail") + action(name + "n", "end", "fail")))
                .hasMessageContaining("limit of 128");
    }

    @Test
    void killMayComeFirstOrBeAbsent() {
        assertThat(workflow("<kill name='k'><message>m</message></kill>" + action("a", "end", "k"))
                        .node("k"))
                .isInstanceOf(WorkflowNode.Kill.class);
        assertThat(read(workflowXml(action("a", "end", "end")).replaceAll("<kill.*</kill>", ""))
                        .nodes())
                .hasSize(3);
    }

    @Test
    void okAndErrorMayLeadToOneNode() {
        assertThat(ForkJoinValidator.check(workflow(action("a", "b", "b") + action("b", "end", "end"))))
                .isEmpty();
    }

    @Test
    void unreachableNodesAreNotChecked() {
        assertThat(WorkflowGraphValidator.reachable(
                        workflow(action("a", "end", "fail") + action("old", "gone", "old"))))
                .extracting(WorkflowNode::name)
                .containsExactly(":start:", "a", "fail", "end");
    }

    @Test
    void missingAndDuplicateNodesAreErrors() {
        assertThatThrownBy(() -> workflow(action("a", "nxt", "fail")))
                .hasMessageContainingAll("test.xml:3", "a leads to nxt");
        assertThatThrownBy(() -> workflow(action("a", "end", "fail") + action("a", "end", "fail")))
                .hasMessageContainingAll("test.xml:4", "already used on line 3");
    }

    @Test
    void schemaFailuresAreExplained() {
        assertThat(messages(SCHEMAS.check(element(workflowXml(sqoop("<comand>x</comand>"))))))
                .singleElement()
                .asString()
                .startsWith("3: <comand> is not allowed at this point of <sqoop>; expected one of")
                .contains("<command>");
        assertThat(messages(SCHEMAS.check(element(workflowXml(sqoop("<command>x</command><prepare/>"))))))
                .singleElement()
                .asString()
                .contains("<prepare> is not allowed", "<file>");
        assertThat(messages(SCHEMAS.check(element(workflowXml("").replace("<end name='end'/>", "")))))
                .singleElement()
                .asString()
                .contains("<workflow-app> is incomplete", "<end>");
        assertThatThrownBy(() -> element("<a>\n<b></a>")).hasMessageContainingAll("test.xml:2", "not well-formed");
    }

    @Test
    void aSitesOwnActionIsValidAndMarked() {
        Workflow workflow = workflow(
                "<action name='a'><command xmlns='uri:custom:command-action:0.1'><x/></command><ok to='end'/><error to='fail'/></action>");
        assertThat(OozieXsdValidator.isForeign(workflow.actions().get(0).body()))
                .isTrue();
    }

    @Test
    void anUnsetVariableFailsOnlyWhenItIsEvaluated() {
        assertThat(WorkflowElFunctions.check(element(workflowXml(sqoop("<command>${table}</command>")))))
                .isEmpty();
        assertThatThrownBy(() -> command("${table}"))
                .hasMessageContainingAll("test.xml:3", "variable table is not set", "-D table=");
    }

    @Test
    void aDottedNameNeedsWfConf() {
        assertThatThrownBy(() -> command("${a.b}")).hasMessageContaining("${wf:conf('a.b')}");
        assertThat(command("${wf:conf('a.b')}")).isEqualTo("dotted");
    }

    @Test
    void doubleQuotesAndComparisonsWorkEverywhere() {
        assertThat(command("${concat(\"x\", a)} ${n > 0}")).isEqualTo("xA true");
        assertThat(EVALUATOR
                        .resolve(element("<delete path='${concat(\"/\", a)}'/>"))
                        .attributes())
                .containsEntry("path", "/A");
    }

    @Test
    void anExpressionMayHoldBlanksAndLineEnds() {
        assertThat(command("${ a } ${concat(\n a,\n a)}")).isEqualTo("A AA");
    }

    @Test
    void hashBracesAreEvaluatedOnlyIfTheyCanBe() {
        assertThat(command("#{a} #{unset} #{not valid!} #{ ${a}")).isEqualTo("A #{unset} #{not valid!} #{ A");
    }

    @Test
    void dollarsOutsideExpressionsStay() {
        assertThat(command("$CONDITIONS \\$CONDITIONS \\${a} $${a} a\\\\b"))
                .isEqualTo("$CONDITIONS \\$CONDITIONS ${a} $A a\\\\b");
    }

    @Test
    void textIsConvertedForNumbers() {
        assertThat(command("${n == 1} ${n / 2} ${n + 1}")).isEqualTo("true 0.5 2");
        assertThatThrownBy(() -> command("${concat(a, a, a)}")).hasMessageContaining("concat takes 2 arguments, not 3");
    }

    @Test
    void propertiesReferToEachOtherInAnyOrder() {
        assertThat(properties("a=${b}/1\nb=${c.d}/2\nc.d=3")).containsEntry("a", "3/2/1");
        assertThat(properties("x=1\na=" + "${x}".repeat(19))).containsEntry("a", "1".repeat(19));
        assertThatThrownBy(() -> properties("x=1\na=" + "${x}".repeat(20))).hasMessageContaining("limit of 20");
    }

    @Test
    void theUserNameComesFromTheCallerNotFromSystemProperties() {
        Map<String, String> file = Map.of("home", "/user/${user.name}");
        assertThat(OozieJobPropertyRules.resolve(List.of(), List.of(Map.of("user.name", "etl"), file), "f"))
                .containsEntry("home", "/user/etl");
        assertThat(OozieJobPropertyRules.resolve(List.of(), List.of(file), "f"))
                .containsEntry("home", "/user/${user.name}");
    }

    @Test
    void anUnsetReferenceStopsTheReplacing() {
        assertThat(properties("x=1\na=${x}${unset}${x}")).containsEntry("a", "1${unset}${x}");
    }

    @Test
    void aLoopIsAnErrorAndANestedNameIsNot() {
        assertThatThrownBy(() -> properties("a=${a}/x"))
                .hasMessageContainingAll("job.properties", "a refers to itself");
        assertThat(properties("b=1\na1=one\nc=${a${b}}")).containsEntry("c", "one");
    }

    @ParameterizedTest
    @CsvSource({
        "a&b,a&b",
        "a&amp;b,a&b",
        "a&amp;b&c,a&amp;b&c",
        "x<1,x<1",
        "x&lt;1,x<1",
        "<arg>x</arg>,<arg>x</arg>",
        "x>1,x>1"
    })
    void markupInAPropertyStaysText(String value, String expected) {
        Element resolved = WorkflowElFunctions.beforeRun(Map.of("v", value)).resolve(element("<arg>${v}</arg>"));
        assertThat(resolved.text()).isEqualTo(expected);
        assertThat(resolved.children()).isEmpty();
    }

    @Test
    void blanksAreTrimmedAfterReplacement() {
        assertThat(properties("a = x  \nb = ${a}y ")).isEqualTo(Map.of("a", "x", "b", "x  y"));
    }

    @Test
    void trueMayBeCapitalised() {
        assertThat(ForkJoinValidator.enabled(Map.of(ForkJoinValidator.PROPERTY, "False")))
                .isFalse();
        assertThat(ExpressionEvaluator.of(Map.of("on", "True")).test("${on}", HERE))
                .isTrue();
        assertThat(ExpressionEvaluator.of(Map.of("on", "True")).test("${on == true and on}", HERE))
                .isTrue();
    }

    @Test
    void propertiesFollowJavasRules() {
        assertThat(properties("a=1\na=2\nq=\"x\"\nc=x # y\nrm=host\\:8032\nlong=one,\\\n   two\nu=caf\u00e9"))
                .isEqualTo(Map.of(
                        "a", "2", "q", "\"x\"", "c", "x # y", "rm", "host:8032", "long", "one,two", "u", "caf\u00e9"));
    }

    @Test
    void twoApplicationPathsAreRefused() {
        Map<String, String> both =
                Map.of(OozieJobPropertyRules.WORKFLOW_PATH, "/a", OozieJobPropertyRules.COORDINATOR_PATH, "/b");
        assertThatThrownBy(() -> OozieJobPropertyRules.applicationPath(both, "f"))
                .hasMessageContaining("only one application path");
    }

    @Test
    void datesWithAnOffsetNeedThatProcessingZone() {
        var shanghai = new CoordinatorTimeSettings(OozieProcessingTimeZone.of("GMT+0800"), false);
        assertThat(times("0 2 * * *", "2019-01-01T00:00+0800", "2019-01-02T00:00+0800", "Asia/Shanghai", shanghai))
                .containsExactly("2019-01-01T02:00+0800");
        assertThatThrownBy(() -> times(
                        "60", "2019-01-01T00:00+0800", "2019-01-02T00:00+0800", "UTC", CoordinatorTimeSettings.DEFAULT))
                .hasMessageContaining("set oozie.processing.timezone=GMT+0800");
    }

    @ParameterizedTest
    @CsvSource({"GMT+0800,16:00", "GMT+09:00,15:00", "Universal,00:00", "Etc/UTC,00:00", "PST,08:00"})
    void zonesHaveManySpellings(String zone, String midnight) {
        assertThat(times(
                        "${coord:endOfDays(1)}",
                        "2019-01-01T00:00Z",
                        "2019-01-03T00:00Z",
                        zone,
                        CoordinatorTimeSettings.DEFAULT))
                .isNotEmpty()
                .allMatch(time -> time.endsWith("T" + midnight + "Z"));
    }

    @Test
    void cronIsReadInTheProcessingZone() {
        assertThat(times(
                        "0 2 * * *",
                        "2024-03-09T00:00Z",
                        "2024-03-12T00:00Z",
                        "America/New_York",
                        CoordinatorTimeSettings.DEFAULT))
                .containsExactly("2024-03-09T02:00Z", "2024-03-10T02:00Z", "2024-03-11T02:00Z");
    }
}

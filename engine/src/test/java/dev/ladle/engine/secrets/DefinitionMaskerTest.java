package dev.ladle.engine.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionMaskerTest {
    private static String masked(byte[] xml, Map<String, String> properties) {
        return new DefinitionMasker().learn(xml, properties).maskXml(xml);
    }

    /** Each row has @ where the password stands. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<command>import --password @ --table t</command>",
                "<arg>--password</arg>\n  <arg>@</arg>",
                "<arg>--cassandra-password</arg><arg>@</arg>",
                "<arg>--cassandra-truststore-password</arg><arg>@</arg>",
                "<argument>--api-token</argument><argument>@</argument>",
                "<arg>--password</arg><!-- the new one --><arg>@</arg>",
                "<arg>--password</arg><arg><![CDATA[@]]></arg>",
                "<!-- <name>password</name><value>@</value> -->",
                "<!-- sqoop import -password @ -->",
                "<arg>jdbc:mysql://db/shop?user=u&amp;password=@</arg>",
                "<arg>jdbc:oracle:thin:scott/@%db:1521:x</arg>",
                "<property><name>db.pwd</name><value>@</value></property>",
                "<env-var>API_TOKEN=@</env-var>",
                "<command>import -Dfs.s3a.secret.key=@ --table t</command>",
                "<password>@</password>",
                "<move source='ftp://u:@%host/a' target=\"b>\"/>"
            })
    void masksAPasswordAndLeavesTheRestAsWritten(String template) {
        Function<String, String> document =
                password -> "<a  b = 'c'>" + template.replace("@", password).replace('%', '@') + "</a>\n";

        assertThat(masked(document.apply("hunter2").getBytes(UTF_8), Map.of())).isEqualTo(document.apply("****"));
    }

    @Test
    void masksAPasswordThatIsEscapedOrInAnotherEncoding() {
        String xml = "<?xml version='1.0' encoding='%s'?><a><arg>--password</arg><arg>%s</arg></a>";

        assertThat(masked(xml.formatted("UTF-8", "a&amp;b&#60;").getBytes(UTF_8), Map.of()))
                .isEqualTo(xml.formatted("UTF-8", "****"));
        assertThat(masked(xml.formatted("UTF-16", "größe").getBytes(UTF_16), Map.of()))
                .isEqualTo(xml.formatted("UTF-16", "****"));
        assertThat(masked(xml.formatted("ISO-8859-1", "größe").getBytes(ISO_8859_1), Map.of()))
                .isEqualTo(xml.formatted("ISO-8859-1", "****"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<arg>--password</arg><arg>${opener}</arg>",
                "<arg>--cassandra-password</arg><arg>${opener}</arg>",
                "<command>eval --password \"${opener}\"</command>",
                "<command>eval --password ${wf:conf('opener')}</command>",
                "<property><name>db_password</name><value>${opener}</value></property>"
            })
    void aPropertyIsAPasswordIfItIsUsedAsOne(String use) {
        Map<String, String> properties = Map.of("opener", "two words", "table", "orders");
        DefinitionMasker masker = new DefinitionMasker().learn(("<a>" + use + "</a>").getBytes(UTF_8), properties);

        assertThat(masker.mask(properties)).isEqualTo(Map.of("opener", "****", "table", "orders"));
    }

    @Test
    void namesOfElementsDoNotGiveAPasswordAway() {
        String xml = "<sqoop xmlns='uri:oozie:sqoop-action:0.4'><arg>${password}</arg></sqoop>";

        assertThat(masked(xml.getBytes(UTF_8), Map.of("password", "sqoop"))).isEqualTo(xml);
    }
}

package dev.ladle.schema.properties;

import static dev.ladle.schema.Definitions.element;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OozieJobPropertyRulesTest {
    private static final List<DeclaredParameter> PARAMETERS = DeclaredParameter.allIn(element("""
            <app><parameters>
            <property><name>table</name></property>
            <property><name>dir</name><value>/data/${table}</value></property>
            <property><name>where</name><value/></property>
            </parameters></app>"""));

    @Test
    void laterLayersWinAndDefaultsAreWeakest() {
        assertThat(OozieJobPropertyRules.resolve(
                        PARAMETERS, List.of(Map.of("table", "a", "x", "1"), Map.of("table", "b", "x", "")), "f"))
                .isEqualTo(Map.of("table", "b", "dir", "/data/b", "where", "", "x", "1"));
    }

    @Test
    void aParameterWithoutAValueIsAnError() {
        assertThatThrownBy(() -> OozieJobPropertyRules.resolve(PARAMETERS, List.of(Map.of("table", "")), "f"))
                .hasMessageContainingAll("test.xml:2", "no value for the parameter table");
    }

    @Test
    void constantsCannotBeRedefined() {
        assertThatThrownBy(() -> OozieJobPropertyRules.resolve(List.of(), List.of(Map.of("DAYS", "3")), "f"))
                .hasMessageContaining("DAYS");
    }

    @Test
    void expansionIsBounded() {
        var properties = new HashMap<>(Map.of("big", "x".repeat(1 << 20)));
        IntStream.range(0, 10_000).forEach(i -> properties.put("p" + i, "${big}"));
        assertThatThrownBy(() -> OozieJobPropertyRules.substitute(properties, "f"))
                .hasMessageContaining("more than the limit");
    }

    @Test
    void hadoopXmlIsRead() {
        String xml = "<configuration><property><name> a </name><value> 1 </value><final>true</final></property>"
                + "<property name='b' value='2'/><configuration><property><name>a</name><value>3</value></property></configuration></configuration>";
        assertThat(PropertyFileReader.read(xml.getBytes(UTF_8), "job.XML")).isEqualTo(Map.of("a", "3", "b", "2"));
    }

    @Test
    void bytesThatAreNotUtf8AreRefusedUnlessInAComment() {
        assertThat(PropertyFileReader.properties("# caf\u00e9\na=1".getBytes(ISO_8859_1), "f"))
                .isEqualTo(Map.of("a", "1"));
        assertThatThrownBy(() -> PropertyFileReader.properties("a=1\nb=caf\u00e9".getBytes(ISO_8859_1), "f"))
                .hasMessageStartingWith("f:2: the file is not UTF-8");
        assertThatThrownBy(() -> PropertyFileReader.properties("a=1".getBytes(UTF_16), "f"))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void aBadEscapeNamesItsLine() {
        assertThatThrownBy(() -> PropertyFileReader.properties("a=1\ndir=C:\\users".getBytes(UTF_8), "f"))
                .hasMessageStartingWith("f:2: ");
    }

    @Test
    void anInvisibleSpaceInANameIsRefusedAtItsLine() {
        String harmless = "\u00a0\n\u00a0# note\n\u00a0 # other\na=1\u00a0000\n";
        assertThat(PropertyFileReader.properties(harmless.getBytes(UTF_8), "f")).containsEntry("a", "1\u00a0000");

        for (String line : List.of("\u00a0b=2", "\u00a0 b=2", "b\u00a0= 2", "\ufeffb=2")) {
            assertThatThrownBy(() -> PropertyFileReader.properties((harmless + line + "\n\u00a0").getBytes(UTF_8), "f"))
                    .hasMessageStartingWith("f:5: a property's name holds a no-break or invisible space");
        }
    }
}

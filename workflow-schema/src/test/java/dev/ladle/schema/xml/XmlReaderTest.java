package dev.ladle.schema.xml;

import static dev.ladle.schema.Definitions.element;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlReaderTest {
    @Test
    void elementsKnowTheirPlace() {
        assertThat(element("<a>\n  <b x=' 1 '/>\n</a>").requiredChild("b"))
                .extracting(Element::place, Element::attributes)
                .containsExactly(new Place("test.xml", 2, 15), Map.of("x", "1"));
    }

    @Test
    void limitsAreStated() {
        assertThatThrownBy(() -> element("<a>".repeat(100_000))).hasMessageContaining("deeper than the limit of 64");
        assertThatThrownBy(() -> element("<a>" + "<b/>".repeat(XmlReader.MAX_ELEMENTS)))
                .hasMessageContaining("limit of 200000 elements");
        assertThatThrownBy(() -> XmlReader.read(new byte[XmlReader.MAX_BYTES + 1], "f"))
                .hasMessageContaining("limit of 10 MB");
    }

    @Test
    void commonSlipsAreExplained() {
        assertThatThrownBy(() -> element("")).hasMessage("test.xml: the file is empty");
        assertThatThrownBy(() -> element("\n<?xml version='1.0'?><a/>")).hasMessageContaining("very first thing");
        assertThatThrownBy(() -> element("<a>id < 5</a>")).hasMessageContaining("&lt;");
        assertThatThrownBy(() -> element("<?xml version='1.0' encoding='klingon'?><a/>"))
                .hasMessageContaining("klingon");
        assertThatThrownBy(() -> XmlReader.read("<a>caf\u00e9 </a>".getBytes(ISO_8859_1), "f"))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void aBareAmpersandIsReportedWithoutTheTextAfterIt() {
        assertThatThrownBy(() -> element("<a>--password pa&ssword x</a>"))
                .hasMessageContaining("&amp;")
                .hasMessageNotContaining("ssword");
    }

    @ParameterizedTest
    @CsvSource({
        "<coordinator-app/>,COORDINATOR",
        "<bundle-app/>,BUNDLE",
        "<datasets><dataset/></datasets>,DATASETS",
        "<configuration><property/></configuration>,CONFIGURATION",
        "<configuration><appender/></configuration>,OTHER",
        "<project/>,OTHER"
    })
    void kindsAreToldApart(String xml, OozieXmlDocumentKind kind) {
        assertThat(OozieXmlDocumentKind.of(element(xml))).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UTF-16         | UTF-8      | is saved as UTF-16, but its declared encoding is UTF-8
            x-UTF-16LE-BOM | UTF-8      | is saved as UTF-16, but its declared encoding is UTF-8
            UTF-16LE       | ISO-8859-1 | is saved as UTF-16, but its declared encoding is ISO-8859-1
            UTF-8          | utf-16     | is not saved as UTF-16, but its declared encoding is utf-16
            """)
    void anEncodingThatIsNotTheDeclaredOneIsNamed(Charset saved, String declared, String message) {
        byte[] bytes = ("<?xml version='1.0' encoding='" + declared + "'?>\n<a/>").getBytes(saved);

        assertThatThrownBy(() -> XmlReader.read(bytes, "w.xml")).hasMessageContainingAll("w.xml:1:", message);
    }

    @Test
    void aFileThatIsCutShortOrHoldsANoBreakSpaceSaysSo() {
        assertThatThrownBy(() -> XmlReader.read("<a>\n<b>te".getBytes(UTF_8), "w.xml"))
                .hasMessageContainingAll("w.xml:2:", "cut short");
        assertThatThrownBy(() -> XmlReader.read("<a b='1'\n\u00a0c='2'/>".getBytes(UTF_8), "w.xml"))
                .hasMessageContainingAll("w.xml:2:", "no-break or invisible space (U+00A0)");
    }
}

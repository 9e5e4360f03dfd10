package dev.ladle.schema.expression;

import static dev.ladle.schema.Definitions.HERE;
import static dev.ladle.schema.Definitions.messages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.schema.Definitions;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Problem;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionEvaluatorTest {
    private final ExpressionEvaluator evaluator = ExpressionEvaluator.of(
                    Map.of("p", "hunter2", "again", "${p}", "n", "7"))
            .withConstants(BasicElFunctions.SIZES)
            .with(BasicElFunctions.ALL)
            .with(ElFunctionRegistry.builder()
                    .add("map", 0, call -> Map.of("k", "a<\"b", "j", "1"))
                    .build());

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            ${10 * KB} ${PB / TB} => 10240 1024.0
            ${n gt 5 ? 'big' : 'small'} => big
            ${'10' gt '9'} => false
            ${not empty p and n ne 8} => true
            ${'a}b'}${"it\\'s"} => a}bit's
            ${p += '!'} => hunter2!
            ${again} => ${p}
            ${firstNotNull(map()['none'], map().j)} => 1
            x${map()['none']}${concat(null, 'y')} => xy
            ${replaceAll('a-b-c', '-(.)', '$1')} => abc
            ${appendAll('/a,/b', '/x', ',')} => /a/x,/b/x
            ${trim('  a ')}${urlEncode('a b&c')} => aa+b%26c
            ${toJsonStr(map())} => {"j":"1","k":"a<\\"b"}
            ${n lt 0 and unset} => false
            """)
    void evaluates(String text, String expected) {
        assertThat(evaluator.evaluate(text, HERE)).isEqualTo(expected);
    }

    @Test
    void mapsAreWrittenAsPropertiesAndConfiguration() {
        assertThat(evaluator.evaluate("${toPropertiesStr(map())}", HERE)).isEqualTo("j=1\nk=a<\"b\n");
        assertThat(PropertyFileReader.configuration(
                        Definitions.element(evaluator.evaluate("${toConfigurationStr(map())}", HERE))))
                .isEqualTo(Map.of("k", "a<\"b", "j", "1"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${p.bytes}", "${p['class']}", "${p.length()}", "${p['length']()}", "${''.getClass()}",
                        "${Integer.MAX_VALUE}",
                "${Math.abs(1)}", "${String('x')}", "${(f -> f(f))(f -> f(f))}", "${x = 1}", "${1; 2}",
                        "${[1, 2].stream()}",
                "${concat('a', 'b').bytes}", "${map().size()}", "${concat('a', 'b')()}"
            })
    void javaIsOutOfReach(String text) {
        assertThatThrownBy(() -> evaluator.evaluate(text, HERE))
                .isInstanceOf(DefinitionException.class)
                .hasMessageStartingWith("test.xml:3:7: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${p + 1}", "${p > 1}", "${-p}", "${replaceAll(p, '(', '')}", "${a --password hunter2"})
    void errorsDoNotQuoteValues(String text) {
        assertThatThrownBy(() -> evaluator.evaluate(text, HERE))
                .isInstanceOf(DefinitionException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void runawayWorkMeetsALimit() {
        assertThatThrownBy(() -> evaluator.evaluate("${" + "(".repeat(500) + "1" + ")".repeat(500) + "}", HERE))
                .hasMessageContaining("limit of 32");
        assertThatThrownBy(() -> evaluator.evaluate("${" + "1+".repeat(100_000) + "1}", HERE))
                .hasMessageContaining("limit of 4000");
        assertThatThrownBy(() -> evaluator.evaluate("${replaceAll('" + "a".repeat(60) + "', '(.*a){20}b', '')}", HERE))
                .hasMessageContaining("too many steps");
        String growing = "'aaaaaaaaaa'";
        for (int i = 0; i < 8; i++) {
            growing = "replaceAll(" + growing + ", 'a', '" + "a".repeat(100) + "')";
        }
        String huge = "${" + growing + "}";
        assertThatThrownBy(() -> evaluator.evaluate(huge, HERE))
                .hasMessageContaining("result is longer than the limit");
    }

    @Test
    void expressionsAtTheLimitsEvaluate() {
        assertThat(evaluator.evaluate("${" + "(".repeat(32) + "1" + ")".repeat(32) + "}", HERE))
                .isEqualTo("1");
        assertThat(evaluator.evaluate("${" + "trim(".repeat(32) + "1" + ")".repeat(32) + "}", HERE))
                .isEqualTo("1");
        assertThat(evaluator.evaluate("${" + "map()[".repeat(31) + "1" + "]".repeat(31) + "}", HERE))
                .isEmpty();
        assertThat(evaluator.evaluate("${" + "1+".repeat(1999) + "1}", HERE)).isEqualTo("2000");
        assertThat(evaluator.evaluate("${" + "!".repeat(3990) + "true}", HERE)).isEqualTo("true");
        assertThat(evaluator.evaluate("${" + "1<0?0:".repeat(660) + "1}", HERE)).isEqualTo("1");
    }

    @Test
    void lenientEvaluationKeepsWhatItCannotResolve() {
        assertThat(evaluator.lenient().evaluate("${n} ${unset} ${wf:id()} ${n +} ${n", HERE))
                .isEqualTo("7 ${unset} ${wf:id()} ${n +} ${n");
    }

    @Test
    void checkingFindsSyntaxAndCallErrorsButNotUnsetVariables() {
        assertThat(messages(evaluator.check("${unset} ${n +} ${now()} ${trim()} ${a${b}}", HERE)))
                .containsExactly(
                        "3: ${n +}: syntax error at '}'",
                        "3: ${now()}: there is no function now here",
                        "3: ${trim()}: trim takes 1 argument, not 0",
                        "3: ${a${b}}: expressions do not nest; inside ${...} write a variable by its bare name");
        assertThat(evaluator.check("${site:today()}", HERE))
                .extracting(Problem::unsupported)
                .containsExactly(Optional.of("function site:today"));
    }

    @Property(seed = "1", tries = 3000)
    void anyTextYieldsAValueOrAnErrorWithAPlace(
            @ForAll
                    @StringLength(max = 9)
                    @Chars({
                        'n', 'p', '1', '0', '.', '\'', '(', ')', '[', ']', '-', '%', '?', ':', ',', '}', '\\', '<', ' ',
                        'e'
                    })
                    String inside) {
        try {
            assertThat(evaluator.evaluate("${" + inside + "}", HERE))
                    .isEqualTo(evaluator.lenient().evaluate("${" + inside + "}", HERE));
        } catch (DefinitionException e) {
            assertThat(e.place()).isEqualTo(HERE);
        }
    }
}

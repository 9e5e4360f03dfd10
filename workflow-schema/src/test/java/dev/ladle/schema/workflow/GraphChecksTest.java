package dev.ladle.schema.workflow;

import static dev.ladle.schema.Definitions.action;
import static dev.ladle.schema.Definitions.messages;
import static dev.ladle.schema.Definitions.workflow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.schema.expression.ExpressionEvaluator;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphChecksTest {
    private static String fork(String name, String... paths) {
        return "<fork name='" + name + "'>"
                + Arrays.stream(paths)
                        .map(path -> "<path start='" + path + "'/>")
                        .collect(Collectors.joining()) + "</fork>\n";
    }

    private static String join(String name, String to) {
        return "<join name='" + name + "' to='" + to + "'/>\n";
    }

    private static String decision(String name, String yes, String no) {
        return "<decision name='%s'><switch><case to='%s'>${x}</case><default to='%s'/></switch></decision>\n"
                .formatted(name, yes, no);
    }

    private static String step(String name, String next) {
        return action(name, next, "fail");
    }

    private static List<String> faults(String... nodes) {
        return messages(ForkJoinValidator.check(workflow(String.join("", nodes))));
    }

    @Test
    void aCycleIsShown() {
        assertThatThrownBy(() -> workflow(step("a", "b") + step("b", "c") + action("c", "end", "b")))
                .hasMessageContainingAll("test.xml:5", "b -> c -> b");
    }

    @Test
    void soundForksPass() {
        assertThat(faults(
                        fork("a", "b", "f"),
                        fork("f", "c", "d"),
                        action("b", "j", "j"),
                        step("c", "k"),
                        step("d", "k"),
                        join("k", "j"),
                        join("j", "end")))
                .isEmpty();
        assertThat(faults(
                        fork("a", "b", "c"),
                        action("b", "j", "mail"),
                        action("c", "j", "mail"),
                        step("mail", "fail"),
                        join("j", "end")))
                .isEmpty();
        assertThat(faults(decision("a", "b", "c"), step("b", "d"), step("c", "d"), step("d", "end")))
                .isEmpty();
    }

    @Test
    void eachFaultIsNamed() {
        assertThat(faults(fork("a", "b", "c"), step("b", "end"), step("c", "j"), join("j", "end")))
                .singleElement()
                .asString()
                .startsWith("4: b leads to the end from inside the fork a");
        assertThat(faults(fork("a", "b", "c"), step("b", "fail"), step("c", "fail")))
                .singleElement()
                .asString()
                .endsWith("but reach none");
        assertThat(faults(fork("a", "j", "k"), join("j", "end"), join("k", "end")))
                .singleElement()
                .asString()
                .endsWith("but reach j and k");
        assertThat(faults(step("a", "j"), join("j", "end"))).containsExactly("4: the join j is reached without a fork");
        assertThat(faults(fork("a", "b", "b"), step("b", "j"), join("j", "end")))
                .containsExactly("3: the fork a starts b twice");
        assertThat(faults(fork("a", "j", "f"), fork("f", "j", "j"), join("j", "end")))
                .singleElement()
                .asString()
                .contains("share the join j");
        assertThat(faults(fork("a", "b", "c"), step("b", "c"), step("c", "j"), join("j", "end")))
                .singleElement()
                .asString()
                .contains("c could run twice");
    }

    @Test
    void aGraphAtTheNodeLimitWithExponentiallyManyPathsIsChecked() {
        var nodes = new StringBuilder(step("a", "n0"));
        int count = Workflow.MAX_NODES - 5;
        for (int i = 0; i < count; i++) {
            nodes.append(
                    i % 2 == 0
                            ? decision("n" + i, "n" + (i + 1), "n" + Math.min(count, i + 2))
                            : action("n" + i, "n" + (i + 1), "n" + (i + 1)));
        }
        nodes.append(step("n" + count, "end"));
        assertThat(faults(nodes.toString())).isEmpty();
        assertThatThrownBy(() -> workflow(nodes + step("more", "end"))).hasMessageContaining("limit of 10000 nodes");
    }

    @Test
    void retryAttributesAreResolved() {
        Workflow workflow = workflow(step("a", "end")
                .replace("name='a'", "name='a' retry-max='${n}' retry-interval='2' retry-policy='Exponential'"));
        RetryAttributes retry = workflow.actions().get(0).retry();
        RetryAttributes.Policy policy = retry.resolve(ExpressionEvaluator.of(Map.of("n", "3")));
        assertThat(IntStream.rangeClosed(1, 4)
                        .mapToObj(policy::delayAfter)
                        .flatMap(Optional::stream)
                        .map(Duration::toMinutes))
                .containsExactly(2L, 4L, 8L);
        assertThatThrownBy(() -> retry.resolve(ExpressionEvaluator.of(Map.of("n", "many"))))
                .hasMessageContaining("retry-max must be a whole number");
    }
}

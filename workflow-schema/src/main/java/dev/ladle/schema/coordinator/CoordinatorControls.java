package dev.ladle.schema.coordinator;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/**
 * A coordinator's {@code <controls>}. Defaults and bounds are Oozie's.
 *
 * @param timeout how long an instance waits for its inputs
 * @param concurrency how many instances may run at once, or {@link #NO_LIMIT}
 * @param throttle how many instances may wait for their inputs at once
 */
public record CoordinatorControls(Duration timeout, int concurrency, Execution execution, int throttle) {
    /** The concurrency that is written as a negative number. */
    public static final int NO_LIMIT = Integer.MAX_VALUE;

    /** Each running workflow takes threads, so a long backlog without a limit would exhaust the process. */
    private static final int AT_ONCE_WITHOUT_LIMIT = 500;

    private static final long DEFAULT_TIMEOUT_MINUTES = 120;
    private static final long MAX_TIMEOUT_MINUTES = 60 * 24 * 60;
    private static final int DEFAULT_THROTTLE = 12;
    private static final int MAX_THROTTLE = 500;

    /** Which of several ready instances run. */
    public enum Execution {
        FIFO,
        LIFO,
        /** An instance that has not started when the next one is due is skipped. */
        LAST_ONLY,
        /** An instance that has not started a minute after its time is skipped. */
        NONE
    }

    /** How many instances do run at once. */
    public int mostAtOnce() {
        return concurrency == NO_LIMIT ? AT_ONCE_WITHOUT_LIMIT : concurrency;
    }

    /** As Oozie gives it. */
    public int writtenConcurrency() {
        return concurrency == NO_LIMIT ? -1 : concurrency;
    }

    /** For messages. */
    public String shownConcurrency() {
        return writtenConcurrency()
                + (concurrency == NO_LIMIT ? " (" + mostAtOnce() + " at once unless it is given a number)" : "");
    }

    static CoordinatorControls of(Element root, ExpressionEvaluator evaluator) {
        long timeout = control(root, "timeout")
                .map(element -> Frequency.evaluate(element.text(), evaluator, element.place())
                        .minutes())
                .orElse(DEFAULT_TIMEOUT_MINUTES);
        int concurrency = control(root, "concurrency")
                .map(evaluator::resolve)
                .map(CoordinatorControls::concurrency)
                .orElse(1);
        int throttle = control(root, "throttle")
                .map(evaluator::resolve)
                .map(CoordinatorControls::number)
                .orElse(DEFAULT_THROTTLE);
        return new CoordinatorControls(
                Duration.ofMinutes(timeout < 0 ? MAX_TIMEOUT_MINUTES : Math.min(timeout, MAX_TIMEOUT_MINUTES)),
                concurrency,
                control(root, "execution")
                        .map(evaluator::resolve)
                        .map(CoordinatorControls::execution)
                        .orElse(Execution.FIFO),
                throttle < 1 ? MAX_THROTTLE : Math.min(throttle, MAX_THROTTLE));
    }

    private static Optional<Element> control(Element root, String name) {
        return root.child("controls")
                .flatMap(controls -> controls.child(name))
                .filter(element -> !element.text().isEmpty());
    }

    private static int concurrency(Element element) {
        int concurrency = number(element);
        if (concurrency == 0) {
            throw new DefinitionException(
                    element.place(), "with <concurrency> 0 nothing would ever run; use -1 for no limit");
        }
        return concurrency < 0 ? NO_LIMIT : concurrency;
    }

    private static int number(Element element) {
        if (!element.text().matches("-?\\d{1,9}")) {
            throw new DefinitionException(
                    element.place(),
                    "<" + element.name() + "> must be a whole number, but is '" + element.text() + "'");
        }
        return Integer.parseInt(element.text());
    }

    private static Execution execution(Element element) {
        return Arrays.stream(Execution.values())
                .filter(execution -> execution.name().equalsIgnoreCase(element.text()))
                .findFirst()
                .orElseThrow(() -> new DefinitionException(
                        element.place(),
                        "<execution> must be FIFO, LIFO, LAST_ONLY or NONE, but is '" + element.text() + "'"));
    }
}

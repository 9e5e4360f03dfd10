package dev.ladle.app.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.Engine;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Reads out the logs of a run's attempts, and of the runs that they started.
 *
 * @param redaction takes a run's id and a text of that run, and gives what the reader may see of it
 */
public record RunLogReader(Engine ladle, BinaryOperator<String> redaction, Lines out) {
    /** A coordinator may have years of instances, so only this many are read at a time. */
    private static final int PAGE = 100;

    /** Takes text that holds no password and no control character. */
    public interface Lines {
        void line(String line);

        /** Announces the attempt whose lines follow. */
        default void attempt(Run run, Step step) {
            line(headingOf(run, step));
        }
    }

    public static String headingOf(Run run, Step step) {
        return TerminalFormat.printable(
                "== " + run.id() + " " + step.name() + ", attempt " + step.attempt() + ": " + step.status());
    }

    public void print(Run run) {
        if (run.kind() != RunKind.COORDINATOR) {
            print(run, ladle.api().show(run.id()).steps());
            return;
        }
        int first = 1;
        List<Step> page;
        do {
            page = ladle.inspector().instanceSteps(run.id(), first, first + PAGE - 1);
            print(run, page);
            first += PAGE;
        } while (!page.isEmpty());
    }

    /** Only one node, instance or coordinator of a run. Returns whether the run has come to it. */
    public boolean print(Run run, String name) {
        List<Step> steps = run.kind() == RunKind.COORDINATOR && name.matches("\\d{1,9}")
                ? ladle.inspector().instanceSteps(run.id(), Integer.parseInt(name), Integer.parseInt(name))
                : ladle.api().show(run.id()).steps().stream()
                        .filter(step -> step.name().equals(name))
                        .toList();
        print(run, steps);
        return !steps.isEmpty();
    }

    private void print(Run run, List<Step> steps) {

        Set<String> children = new LinkedHashSet<>();
        for (Step step : steps) {
            if (step.control() && step.message().isEmpty()) {
                continue;
            }
            out.attempt(run, step);
            ladle.api()
                    .log(new RunReport(run, List.of(step), List.of()), step)
                    .ifPresentOrElse(
                            log -> print(run, log),
                            () -> step.message().stream()
                                    .map(text -> step.externalId()
                                            .filter(Run::isId)
                                            .map(child -> redaction.apply(child, text))
                                            .orElse(text))
                                    .map(text -> redaction.apply(run.id(), text))
                                    .flatMap(String::lines)
                                    .map(TerminalFormat::printable)
                                    .forEach(out::line));
            step.externalId().filter(Run::isId).ifPresent(children::add);
        }
        // A purge may have taken one meanwhile.
        children.forEach(child -> ladle.runStore().find(child).ifPresent(this::print));
    }

    private void print(Run run, Path log) {
        try (BufferedReader lines = new BufferedReader(new FileReader(log.toFile(), UTF_8))) {
            lines.lines()
                    .map(line -> redaction.apply(run.id(), line))
                    .map(TerminalFormat::printable)
                    .forEach(out::line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

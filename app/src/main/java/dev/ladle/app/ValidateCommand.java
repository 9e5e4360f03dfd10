package dev.ladle.app;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.validation.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "validate",
        description = {
            "Check definitions, or whole trees, without touching a database or cluster.",
            "Exits 0 when all are valid. What this installation cannot run is a warning."
        },
        footer = {"  ladle validate ~/oozie-apps --strict", "  ladle validate orders/workflow.xml -D table=orders"})
final class ValidateCommand extends Subcommand implements Callable<Integer> {

    @Parameters(arity = "1..*", paramLabel = "PATH", description = "A file, or a directory to search.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Set a property, so that more can be checked.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--strict", description = "Exit 1 also for a warning, as a CI job wants.")
    private boolean strict;

    @Override
    public Integer call() {
        List<Verdict> verdicts = paths.stream()
                .flatMap(path -> ladle().api().validate(path, properties).stream())
                .toList();
        if (verdicts.isEmpty()) {
            throw new LadleException("found no workflow, coordinator or bundle in "
                    + paths.stream().map(Path::toString).collect(Collectors.joining(", ")));
        }
        print(json(verdicts), () -> print(verdicts));
        return verdicts.stream().allMatch(verdict -> strict ? verdict.findings().isEmpty() : verdict.valid()) ? 0 : 1;
    }

    private void print(List<Verdict> verdicts) {
        Map<String, Set<Path>> unsupported = new TreeMap<>();
        for (Verdict verdict : verdicts) {
            if (verdict.findings().isEmpty()) {
                println(verdict.file() + ": valid");
            }
            for (Finding finding : verdict.findings()) {
                println(finding.place() + ": " + severity(finding) + ": " + finding.message());
                if (finding.severity() == Finding.Severity.WARNING) {
                    unsupported
                            .computeIfAbsent(finding.subject(), subject -> new HashSet<>())
                            .add(verdict.file());
                }
            }
        }
        long valid = verdicts.stream().filter(Verdict::valid).count();
        println("");
        println(TerminalFormat.count(verdicts.size(), "file") + ": " + valid + " valid, " + (verdicts.size() - valid)
                + " invalid");
        TextTable summary = new TextTable("WOULD NOT RUN HERE", "FILES");
        unsupported.forEach((subject, files) -> summary.add(subject, TerminalFormat.count(files.size())));
        print(summary);
    }

    private static ArrayNode json(List<Verdict> verdicts) {
        ArrayNode files = JsonNodeFactory.instance.arrayNode();
        for (Verdict verdict : verdicts) {
            ObjectNode file =
                    files.addObject().put("file", verdict.file().toString()).put("valid", verdict.valid());
            ArrayNode findings = file.putArray("findings");
            verdict.findings()
                    .forEach(finding -> findings.addObject()
                            .put("severity", severity(finding))
                            .put("file", finding.place().file())
                            .put("line", finding.place().line())
                            .put("column", finding.place().column())
                            .put("subject", finding.subject())
                            .put("message", finding.message()));
        }
        return files;
    }

    private static String severity(Finding finding) {
        return finding.severity().name().toLowerCase(Locale.ROOT);
    }
}

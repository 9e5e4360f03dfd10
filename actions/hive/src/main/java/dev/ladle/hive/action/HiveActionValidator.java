package dev.ladle.hive.action;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.session.HiveAddress;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks an action without Hive. An element that still holds an expression may turn into anything, so it is skipped. */
final class HiveActionValidator {
    private final List<Finding> findings = new ArrayList<>();

    private HiveActionValidator() {}

    static List<Finding> findings(Element body) {
        HiveActionValidator check = new HiveActionValidator();
        check.each(body, "jdbc-url", url -> {
            if (!url.text().isEmpty()) {
                HiveAddress.requireUrl(url.text());
            }
        });
        check.each(body, "param", param -> HiveScriptArguments.of(List.of(param), List.of()));
        check.each(body, "query", query -> HiveScriptLoader.parse(HiveScriptAction.QUERY, query.text()));
        check.each(body, "script", HiveActionValidator::script);
        if (body.children("argument").stream().allMatch(HiveActionValidator::known)) {
            check.attempt(body, check::arguments);
        }
        return List.copyOf(check.findings);
    }

    static String refusal(Element argument) {
        return "Ladle does not support the Hive argument " + HiveScriptArguments.flag(argument);
    }

    private void arguments(Element body) {
        HiveScriptArguments.of(List.of(), body.children("argument"))
                .refused()
                .ifPresent(argument -> findings.add(Finding.unsupported(
                        argument.place(), "Hive argument " + HiveScriptArguments.flag(argument), refusal(argument))));
    }

    /** A script that is not beside the workflow may yet be there on the cluster. */
    private static void script(Element script) {
        if (script.text().isEmpty()) {
            throw new DefinitionException(script.place(), "<script> is empty");
        }
        Path file = Path.of(script.place().file()).resolveSibling(script.text());
        if (!script.text().startsWith("/") && Files.isRegularFile(file)) {
            HiveScriptLoader.parse(script.text(), HiveScriptLoader.read(script.text(), file));
        }
    }

    private void each(Element body, String child, Consumer<Element> reader) {
        body.children(child).stream().filter(HiveActionValidator::known).forEach(element -> attempt(element, reader));
    }

    private void attempt(Element element, Consumer<Element> reader) {
        try {
            reader.accept(element);
        } catch (DefinitionException e) {
            findings.add(Finding.error(e.place(), e.problem()));
        } catch (HiveScriptException e) {
            String message = String.valueOf(e.getMessage());
            findings.add(e.unsupported()
                    .map(subject -> Finding.unsupported(element.place(), subject, message))
                    .orElseGet(() -> Finding.error(element.place(), message)));
        } catch (LadleException e) {
            findings.add(Finding.error(element.place(), String.valueOf(e.getMessage())));
        }
    }

    private static boolean known(Element element) {
        return !element.text().contains("${") && !element.text().contains("#{");
    }
}

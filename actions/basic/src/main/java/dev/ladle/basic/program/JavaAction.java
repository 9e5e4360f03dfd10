package dev.ladle.basic.program;

import dev.ladle.basic.check.ActionErrorCollector;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Finding;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a main class in a JVM of its own. */
public final class JavaAction implements ProgramAction {
    @Override
    public String name() {
        return "java";
    }

    @Override
    public Program program(ProgramLauncher launcher) {
        Element body = launcher.context().body();
        Program.Builder program = Program.java(mainClass(body.requiredChild("main-class")));
        optionElements(body).forEach(element -> program.javaOptions(launcher.remapped(options(element))));
        return program.arguments(launcher.remapped(body.childTexts("arg")))
                .capture(OutputCapture.of(body, launcher.context().workplace().settings()))
                .build();
    }

    @Override
    public ActionResult result(ProgramResult result, ActionContext context) {
        result.requireSuccess();
        return ProgramEnvironment.resultOf(result, context);
    }

    @Override
    public List<Finding> check(Element body, Map<String, String> configuration, ClassLoader classLoader) {
        ActionErrorCollector checks = new ActionErrorCollector().each(optionElements(body), JavaAction::options);
        return checks.each(body.children("main-class"), element -> {
                    String name = mainClass(element);
                    if (classLoader.getResource(name.replace('.', '/') + ".class") == null) {
                        checks.add(Finding.unsupported(
                                element.place(),
                                "java class " + name,
                                "no jar here holds " + name + ". Put it in the application's lib directory"));
                    }
                })
                .findings();
    }

    @Override
    public List<String> describe(Element body, Map<String, String> configuration) {
        List<String> parts = new ArrayList<>(List.of("run java"));
        optionElements(body).forEach(element -> parts.add(element.text()));
        parts.addAll(body.childTexts("main-class"));
        parts.add(CommandWords.shown(body.childTexts("arg")));
        return List.of(String.join(" ", parts).strip());
    }

    private static String mainClass(Element mainClass) {
        if (!mainClass.text().matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
            throw new DefinitionException(mainClass.place(), "'" + mainClass.text() + "' is not the name of a class");
        }
        return mainClass.text();
    }

    private static List<Element> optionElements(Element body) {
        return Stream.concat(body.children("java-opts").stream(), body.children("java-opt").stream())
                .toList();
    }

    private static List<String> options(Element options) {
        return CommandWords.split(options.text(), options.place());
    }
}

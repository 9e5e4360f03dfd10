package dev.ladle.basic.program;

import dev.ladle.basic.check.ActionErrorCollector;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a script or command. */
public final class ShellAction implements ProgramAction {
    private static final String OWN_HADOOP_FILES = "oozie.action.shell.setup.hadoop.conf.dir";

    @Override
    public String name() {
        return "shell";
    }

    @Override
    public Program program(ProgramLauncher launcher) {
        Element body = launcher.context().body();
        Settings settings = launcher.context().workplace().settings();
        List<String> variables =
                body.children("env-var").stream().map(ShellAction::variable).toList();
        Program.Builder program = Program.command(launcher.remapped(exec(body.requiredChild("exec"))))
                .arguments(launcher.remapped(body.childTexts("argument")))
                .variables(launcher.remapped(variables))
                .capture(OutputCapture.of(body, settings));
        return (settings.flag(OWN_HADOOP_FILES, false) ? program.withSiteFiles() : program).build();
    }

    @Override
    public ActionResult result(ProgramResult result, ActionContext context) {
        // Oozie gives every status the code 1, and workflows test for it.
        result.requireSuccess("1");
        return ProgramEnvironment.resultOf(result, context);
    }

    @Override
    public List<Finding> check(Element body, Map<String, String> configuration, ClassLoader classLoader) {
        return new ActionErrorCollector()
                .each(body.children("exec"), ShellAction::exec)
                .each(body.children("env-var"), ShellAction::variable)
                .findings();
    }

    @Override
    public List<Finding> checkPrograms(Element body, Map<String, Path> files, Map<String, String> environment) {
        return new ClusterProgramCheck(body, files, environment).findings();
    }

    @Override
    public List<String> describe(Element body, Map<String, String> configuration) {
        List<String> words = new ArrayList<>(body.childTexts("env-var"));
        words.addAll(body.childTexts("exec"));
        words.addAll(body.childTexts("argument"));
        return List.of("run " + CommandWords.shown(words));
    }

    private static String exec(Element exec) {
        if (exec.text().isEmpty()) {
            throw new DefinitionException(exec.place(), "<exec> is empty");
        }
        return exec.text();
    }

    private static String variable(Element variable) {
        return ProgramEnvironment.variable(variable.text(), variable.place());
    }
}

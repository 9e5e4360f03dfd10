package dev.ladle.basic.hadoop;

import dev.ladle.basic.check.ActionErrorCollector;
import dev.ladle.basic.hadoop.driver.DistCpDriver;
import dev.ladle.basic.program.CommandWords;
import dev.ladle.basic.program.Program;
import dev.ladle.basic.program.ProgramAction;
import dev.ladle.basic.program.ProgramLauncher;
import dev.ladle.basic.program.ProgramResult;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.launch.ClusterUse;
import dev.ladle.schema.xml.Element;
import java.util.List;
import java.util.Map;

/** Copies files with Hadoop's DistCp. */
public final class DistCpAction implements ProgramAction {
    @Override
    public String name() {
        return "distcp";
    }

    @Override
    public Program program(ProgramLauncher launcher) {
        Element body = launcher.context().body();
        Program.Builder program = DriverProgram.of(DistCpDriver.class, ClusterUse.AWAITS_MAIN_APPLICATION, launcher);
        body.child("java-opts").ifPresent(options -> program.javaOptions(launcher.remapped(words(options))));
        return program.arguments(launcher.remapped(body.childTexts("arg"))).build();
    }

    @Override
    public ActionResult result(ProgramResult result, ActionContext context) {
        return DriverProgram.result(result, ProgramResult.PROGRAM_FAILED, "DistCp");
    }

    @Override
    public List<Finding> check(Element body, Map<String, String> configuration, ClassLoader classLoader) {
        return new ActionErrorCollector()
                .each(body.children("java-opts"), DistCpAction::words)
                .findings();
    }

    @Override
    public List<String> describe(Element body, Map<String, String> configuration) {
        return List.of("run distcp " + CommandWords.shown(body.childTexts("arg")));
    }

    private static List<String> words(Element options) {
        return CommandWords.split(options.text(), options.place());
    }
}

package dev.ladle.basic.spark;

import dev.ladle.basic.program.CommandWords;
import dev.ladle.basic.program.Program;
import dev.ladle.basic.program.ProgramAction;
import dev.ladle.basic.program.ProgramLauncher;
import dev.ladle.basic.program.ProgramResult;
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

/** Submits a Spark application, and waits for it. */
public final class SparkAction implements ProgramAction {
    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Program program(ProgramLauncher launcher) {
        return new SparkSubmitCommand(launcher, new SparkHome(SparkHome.TOOL.home(launcher))).program();
    }

    @Override
    public ActionResult result(ProgramResult result, ActionContext context) {
        result.requireSuccess();
        return ActionResult.withData(result.hadoopJobs());
    }

    @Override
    public List<Finding> check(Element body, Map<String, String> configuration, ClassLoader classLoader) {
        try {
            SparkMaster.of(body, new SparkOptions(body.childText("spark-opts").orElse("")));
            SparkSubmitCommand.programs(body);
            return List.of();
        } catch (DefinitionException e) {
            return List.of(Finding.error(e.place(), e.problem()));
        }
    }

    @Override
    public List<Finding> checkPrograms(
            Element body, Map<String, Path> files, Map<String, String> environment, Settings settings) {
        return SparkHome.TOOL.check(body, settings, environment);
    }

    @Override
    public List<String> describe(Element body, Map<String, String> configuration) {
        List<String> words = new ArrayList<>();
        body.childText("master").ifPresent(master -> words.addAll(List.of("--master", master)));
        body.childText("mode").ifPresent(mode -> words.addAll(List.of("--deploy-mode", mode)));
        body.childText("class").ifPresent(name -> words.addAll(List.of("--class", name)));
        words.addAll(new SparkOptions(body.childText("spark-opts").orElse("")).words());
        words.addAll(body.childTexts("jar"));
        words.addAll(body.childTexts("arg"));
        return List.of("run spark-submit " + CommandWords.shown(words));
    }
}

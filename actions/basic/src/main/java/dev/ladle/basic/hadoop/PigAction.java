package dev.ladle.basic.hadoop;

import dev.ladle.basic.check.ActionErrorCollector;
import dev.ladle.basic.hadoop.driver.PigDriver;
import dev.ladle.basic.program.CommandWords;
import dev.ladle.basic.program.Program;
import dev.ladle.basic.program.ProgramAction;
import dev.ladle.basic.program.ProgramLauncher;
import dev.ladle.basic.program.ProgramResult;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.launch.ClusterUse;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.xml.Element;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a script with the user's own Pig. */
public final class PigAction implements ProgramAction {
    /** Oozie reports each of Pig's failures with this status. */
    private static final String FAILED = "2";

    private static final Set<String> REFUSED = Set.of(
            "-4",
            "-log4jconf",
            "-e",
            "-execute",
            "-f",
            "-file",
            "-l",
            "-logfile",
            "-r",
            "-dryrun",
            "-P",
            "-propertyFile");

    /** Hive's client reaches into {@code URI}, as Java 8 allowed. Here it runs on Ladle's Java, whatever the cluster has. */
    private static final String FOR_HCATALOG = "--add-opens=java.base/java.net=ALL-UNNAMED";

    /** In these settings of each job, Pig keeps its command line, its properties, and the script with its parameters. */
    private static final List<String> COPIES_OF_INPUT = List.of(
            "sun.java.command",
            "pig.cmd.args",
            "pig.cmd.args.remainders",
            "pig.command.line",
            "pig.script",
            "pig.pigContext",
            "pig.udf.context",
            "pig.client.sys.props",
            "pig.inputs",
            "pig.inputs.loaders",
            "pig.mapPlan",
            "pig.combinePlan",
            "pig.reducePlan",
            "pig.map.stores",
            "pig.reduce.stores");

    @Override
    public String name() {
        return "pig";
    }

    @Override
    public Program program(ProgramLauncher launcher) {
        Element body = launcher.context().body();
        Workplace workplace = launcher.context().workplace();
        for (String argument : body.childTexts("argument")) {
            if (REFUSED.contains(argument)) {
                throw new ActionException(ProgramResult.PROGRAM_FAILED, refusal(argument));
            }
        }
        PigHome home = new PigHome(PigHome.TOOL.home(launcher));
        String script = body.requiredChild("script").text();
        Program.Builder program = DriverProgram.of(PigDriver.class, ClusterUse.DRIVES_APPLICATIONS, launcher)
                .classPath(home.classPath(launcher.inContainer(), workplace.workingDirectory()))
                .javaOptions(List.of(FOR_HCATALOG))
                .redacted(COPIES_OF_INPUT)
                .configuration(Map.of(
                        "pig.log.trace.id",
                        "oozie:" + launcher.context().origin().runId()))
                .arguments(List.of(script.replaceFirst(".*[/#]", "")))
                .arguments(launcher.remapped(arguments(body)));
        if (DriverProgram.runsLocally(launcher) && !body.childTexts("argument").contains("local")) {
            // The last choice counts. Tez and Spark would look for a cluster.
            program.arguments(List.of("-exectype", "mapreduce"));
        }
        return program.build();
    }

    @Override
    public ActionResult result(ProgramResult result, ActionContext context) {
        return DriverProgram.result(result, FAILED, "Pig");
    }

    @Override
    public List<Finding> check(Element body, Map<String, String> configuration, ClassLoader classLoader) {
        ActionErrorCollector checks = new ActionErrorCollector();
        body.children("argument").stream()
                .filter(argument -> REFUSED.contains(argument.text()))
                .forEach(argument -> checks.add(
                        Finding.unsupported(argument.place(), "pig " + argument.text(), refusal(argument.text()))));
        return checks.findings();
    }

    @Override
    public List<Finding> checkPrograms(
            Element body, Map<String, Path> files, Map<String, String> environment, Settings settings) {
        return PigHome.TOOL.check(body, settings, environment);
    }

    @Override
    public List<String> describe(Element body, Map<String, String> configuration) {
        return List.of(
                ("run pig -file " + body.childText("script").orElse("") + " " + CommandWords.shown(arguments(body)))
                        .strip());
    }

    private static List<String> arguments(Element body) {
        return Stream.concat(
                        body.childTexts("param").stream().flatMap(param -> Stream.of("-param", param)),
                        body.childTexts("argument").stream())
                .toList();
    }

    private static String refusal(String argument) {
        return "Pig's argument " + argument + " is not supported in an action, as under Oozie";
    }
}

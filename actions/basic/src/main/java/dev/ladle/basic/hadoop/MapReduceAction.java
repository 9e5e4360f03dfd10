package dev.ladle.basic.hadoop;

import dev.ladle.basic.check.ActionErrorCollector;
import dev.ladle.basic.hadoop.driver.MapReduceDriver;
import dev.ladle.basic.program.Program;
import dev.ladle.basic.program.ProgramAction;
import dev.ladle.basic.program.ProgramLauncher;
import dev.ladle.basic.program.ProgramResult;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.launch.ClusterUse;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Runs the MapReduce job that its configuration describes, in Java or by streaming. */
public final class MapReduceAction implements ProgramAction {
    private static final String NO_PIPES =
            "<pipes> is not supported. Run the program with <streaming> or a shell action";
    private static final String UBER_JAR = "oozie.mapreduce.uber.jar";
    private static final String NO_UBER_JAR =
            UBER_JAR + " is not supported. Put the jar and those inside it in the application's lib directory";
    private static final String VARIABLES = "stream.addenvironment";
    private static final List<String> STREAMING_CLASSES = List.of(
            "mapred.mapper.class=org.apache.hadoop.streaming.PipeMapper",
            "mapred.reducer.class=org.apache.hadoop.streaming.PipeReducer",
            "mapred.map.runner.class=org.apache.hadoop.streaming.PipeMapRunner",
            "mapreduce.job.output.key.class=org.apache.hadoop.io.Text",
            "mapreduce.job.output.value.class=org.apache.hadoop.io.Text");
    private static final Map<String, String> STREAMING_SETTINGS = Map.of(
            "mapper", "stream.map.streamprocessor",
            "reducer", "stream.reduce.streamprocessor",
            "record-reader", "stream.recordreader.class");

    @Override
    public String name() {
        return "map-reduce";
    }

    @Override
    public Program program(ProgramLauncher launcher) {
        Element body = launcher.context().body();
        body.child("pipes").ifPresent(pipes -> {
            throw new DefinitionException(pipes.place(), NO_PIPES);
        });
        if (namesUberJar(body, launcher.context().configuration())) {
            throw new ActionException("MR003", NO_UBER_JAR);
        }
        Program.Builder program = DriverProgram.of(MapReduceDriver.class, ClusterUse.AWAITS_MAIN_APPLICATION, launcher);
        body.childText("config-class")
                .ifPresent(name -> program.configuration(Map.of(MapReduceDriver.CONFIG_CLASS, name)));
        // As under Oozie, commands are passed as written. Hadoop decodes them like URLs, so users write + as %2B.
        body.child("streaming").ifPresent(streaming -> {
            program.arguments(STREAMING_CLASSES);
            STREAMING_SETTINGS.forEach((element, setting) -> streaming
                    .childText(element)
                    .ifPresent(text -> program.arguments(List.of(setting + "=" + launcher.remapped(text)))));
            streaming
                    .children("record-reader-mapping")
                    .forEach(mapping -> program.arguments(List.of("stream.recordreader." + assignment(mapping))));
            List<String> variables = new ArrayList<>();
            Optional.ofNullable(launcher.context().configuration().get(VARIABLES))
                    .ifPresent(variables::add);
            streaming.children("env").forEach(variable -> variables.add(assignment(variable)));
            program.configuration(Map.of(VARIABLES, launcher.remapped(String.join(" ", variables))));
        });
        return program.build();
    }

    @Override
    public ActionResult result(ProgramResult result, ActionContext context) {
        return DriverProgram.result(result, ProgramResult.PROGRAM_FAILED, "the MapReduce job");
    }

    @Override
    public List<Finding> check(Element body, Map<String, String> configuration, ClassLoader classLoader) {
        ActionErrorCollector checks = new ActionErrorCollector();
        body.child("pipes").ifPresent(pipes -> checks.add(Finding.unsupported(pipes.place(), "<pipes>", NO_PIPES)));
        if (namesUberJar(body, configuration)) {
            checks.add(Finding.unsupported(body.place(), UBER_JAR, NO_UBER_JAR));
        }
        body.child("streaming")
                .ifPresent(streaming -> checks.each(streaming.children("env"), MapReduceAction::assignment)
                        .each(streaming.children("record-reader-mapping"), MapReduceAction::assignment));
        return checks.findings();
    }

    @Override
    public List<String> describe(Element body, Map<String, String> configuration) {
        List<String> parts = new ArrayList<>(List.of("run a MapReduce job"));
        body.child("streaming")
                .ifPresent(
                        streaming -> streaming.children().forEach(part -> parts.add(part.name() + " " + part.text())));
        body.childText("config-class").ifPresent(name -> parts.add("configured by " + name));
        new TreeMap<>(configuration).forEach((name, value) -> {
            if (name.matches("mapred.*\\.((map|mapper|reduce|reducer)\\.class|(in|out)put\\.?dir)")) {
                parts.add(name + "=" + value);
            }
        });
        return List.of(String.join(", ", parts));
    }

    /** Oozie ignores the setting for a streaming job. */
    private static boolean namesUberJar(Element body, Map<String, String> configuration) {
        return configuration.containsKey(UBER_JAR) && body.child("streaming").isEmpty();
    }

    private static String assignment(Element element) {
        if (!element.text().matches("(?s)[^=]+=.*")) {
            throw new DefinitionException(element.place(), "<" + element.name() + "> must be given as NAME=VALUE");
        }
        return element.text();
    }
}

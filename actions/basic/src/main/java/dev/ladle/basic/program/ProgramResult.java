package dev.ladle.basic.program;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.launch.ChildApplication;
import dev.ladle.engine.launch.MainApplicationResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** How a {@link Program} ended. */
public final class ProgramResult {
    /** Oozie's code for an exception in the program, and for its other troubles with it. */
    public static final String PROGRAM_FAILED = "JA018";

    private final ProgramTask.Result ended;
    private final Map<String, Map<String, Long>> counters;
    private final Supplier<List<ChildApplication>> children;

    ProgramResult(
            ProgramTask.Result ended,
            Map<String, Map<String, Long>> counters,
            Supplier<List<ChildApplication>> children) {
        this.ended = ended;
        this.counters = counters;
        this.children = children;
    }

    /** For a program that ended with an earlier process. It would have ended as its main application did. */
    static ProgramResult of(MainApplicationResult main, Supplier<List<ChildApplication>> children) {
        ProcessExit exit = new ProcessExit(main.failure().isPresent() ? 1 : 0, "", List.of());
        return new ProgramResult(
                new ProgramTask.Result(main.id(), exit, main.failure().orElse("")), main.counters(), children);
    }

    /** The counters of its main application, if the program was not there to report them. */
    public Map<String, Map<String, Long>> unreportedCounters() {
        return counters;
    }

    public int status() {
        return ended.exit().status();
    }

    /** What was captured. It is longer than the limit if there was too much. */
    public String output() {
        return ended.exit().output();
    }

    /** Fails as Oozie does for a JVM: with JA018 if its main method threw, and otherwise with a status other than 0. */
    public void requireSuccess() {
        requireSuccess(ended.thrown().isEmpty() ? Integer.toString(status()) : PROGRAM_FAILED);
    }

    /** Fails with the given code if the program did. The message includes why its applications failed. */
    public void requireSuccess(String errorCode) {
        requireSuccess(errorCode, ended.executable());
    }

    /** As {@link #requireSuccess(String)}, with another name for the program in the message. */
    public void requireSuccess(String errorCode, String name) {
        if (status() != 0) {
            List<ChildApplication> all = children.get();
            List<String> message = new ArrayList<>();
            // What spark-submit says of a failure in cluster mode names only the application.
            all.forEach(child -> message.addAll(driverError(child)));
            message.add(ended.thrown().isEmpty() ? ended.exit().describe(name) : ended.thrown());
            for (ChildApplication child : all) {
                child.failure()
                        .ifPresent(why -> message.add(
                                child.id() + " " + why + "\nFor its logs: yarn logs -applicationId " + child.id()));
            }
            throw new ActionException(errorCode, String.join("\n", message));
        }
    }

    /** Python's error. One of Java's is in the application's diagnostics. */
    private static List<String> driverError(ChildApplication child) {
        ErrorSummary errors = new ErrorSummary(true);
        child.driverOutput().forEach(errors::printed);
        return errors.lines();
    }

    /** The action data in which Oozie lists the jobs that a program submitted to YARN. Empty if there were none. */
    public Map<String, String> hadoopJobs() {
        String jobs = children.get().stream()
                .map(child -> child.id().replace("application", "job"))
                .collect(Collectors.joining(","));
        return jobs.isEmpty() ? Map.of() : Map.of("hadoopJobs", jobs);
    }
}

package dev.ladle.app.oozie;

import static dev.ladle.engine.run.Rerun.FAILED_ONLY;
import static dev.ladle.engine.run.Rerun.SKIP;

import dev.ladle.app.http.RunControl;
import dev.ladle.app.http.ServerServices;
import dev.ladle.engine.Engine;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.run.Submission;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.properties.JobProperties;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Oozie's three reruns. Unlike {@code ladle rerun}, each starts from scratch unless it is told to take only failures. */
final class RerunEndpoints {

    private final Engine ladle;
    private final RunControl control;

    RerunEndpoints(ServerServices services) {
        this.ladle = services.ladle();
        this.control = services.control();
    }

    void workflow(OozieRequest call, Run run) {
        if (run.kind() != RunKind.WORKFLOW) {
            throw call.invalid("action", "coord-rerun or bundle-rerun for " + run.id());
        }
        RunDescription stored = ladle.definitions().describe(run);
        Map<String, String> properties = new HashMap<>(OozieRequest.withoutMasked(call.properties(), stored));
        // Whoever reruns it, the run keeps its user, and so its paths below /user.
        properties.put(JobProperties.USER, run.user());
        if (properties.containsKey(JobProperties.WORKFLOW_PATH)) {
            requireSameDefinition(
                    stored, ladle.definitions().namedBy(JobProperties.merge(List.of(stored.properties(), properties))));
        }
        if (!properties.containsKey(FAILED_ONLY) && !properties.containsKey(SKIP)) {
            Stream.of(FAILED_ONLY, SKIP)
                    .filter(stored.properties()::containsKey)
                    .forEach(name -> properties.put(name, stored.properties().get(name)));
        }
        boolean all = !JobProperties.isTrue(properties, FAILED_ONLY, false);
        control.rerun(call.caller(), run.id(), (all ? Rerun.ALL : Rerun.FAILED).with(properties));
    }

    void coordinator(OozieRequest call, Run run) {
        call.required("scope");
        Rerun.Instances choice = call.scope();
        List<CoordinatorInstance> before = ladle.scheduleChanges().chosen(run, choice);
        Map<String, String> properties = OozieRequest.withoutMasked(
                call.properties(), ladle.definitions().describe(run));
        control.rerun(
                call.caller(), run.id(), new Rerun(!call.flag("failed", false), Optional.empty(), choice, properties));
        Map<Integer, Integer> attempts =
                before.stream().collect(Collectors.toMap(CoordinatorInstance::number, CoordinatorInstance::attempt));
        call.reply(ScheduleJson.instances(
                run,
                ladle.scheduleChanges().chosen(run, choice).stream()
                        .filter(instance ->
                                instance.attempt() > attempts.getOrDefault(instance.number(), instance.attempt()))
                        .toList()));
    }

    void bundle(OozieRequest call, Run run) {
        // Absent means all. Blank comes from an empty variable, and must not wipe the output of everything.
        Stream.of("coord-scope", "date-scope")
                .filter(name -> call.context().queryParam(name) != null)
                .forEach(call::required);
        Set<String> names = call.text("coord-scope").stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(String::strip)
                .collect(Collectors.toCollection(TreeSet::new));
        Optional<String> dates = call.text("date-scope");
        Rerun rerun = new Rerun(
                true,
                Optional.empty(),
                new Rerun.Instances(
                        Optional.empty(), dates, call.flag("refresh", false), call.flag("nocleanup", false)),
                Map.of());
        String detail = "all" + (names.isEmpty() ? "" : "; coordinators " + String.join(",", names))
                + dates.map("; dates "::concat).orElse("");
        ladle.scheduleChanges().rerunMembers(run, names, rerun, control.admit(call.caller(), "rerun", detail));
    }

    private static void requireSameDefinition(RunDescription stored, Submission named) {
        String file = stored.masker().mask(ScopedFiles.shown(new Path(named.definition())));
        if (!file.equals(stored.file())) {
            throw OozieErrorCode.BAD_PARAMETER.refusal("a rerun reads the workflow from " + stored.file()
                    + ", not from " + file + ". Mend it there, or submit a new job");
        }
    }
}

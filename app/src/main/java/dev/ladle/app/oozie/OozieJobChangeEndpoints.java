package dev.ladle.app.oozie;

import static dev.ladle.app.http.JsonReplies.object;
import static dev.ladle.engine.run.Rerun.FAILED_ONLY;
import static dev.ladle.engine.run.Rerun.SKIP;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.RunControlService;
import dev.ladle.app.terminal.UnifiedDiff;
import dev.ladle.engine.Engine;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunChangeAuditEntry;
import dev.ladle.engine.schedule.CoordinatorChangeRequest;
import dev.ladle.engine.schedule.CoordinatorChangeService;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** {@code PUT job/ID?action=...} */
record OozieJobChangeEndpoints(Engine ladle, RunControlService control, OozieJobLookup jobs) {

    void change(OozieHttpRequest call) {
        control.requireChangesAllowed(call.caller());
        Run run = jobs.whole(call);

        switch (call.required("action")) {
            case "start" -> start(call, run);
            case "suspend" -> control.suspend(call.caller(), run.id());
            case "resume" -> control.resume(call.caller(), run.id());
            case "kill" -> kill(call, run);
            case "rerun" -> rerunWorkflow(call, run);
            case "coord-rerun" -> rerunCoordinator(call, run);
            case "bundle-rerun" -> rerunBundle(call, run);
            case "change" -> amend(call, run);
            case "update" -> update(call, run);
            case "ignore" -> ignore(call, run);
            case "sla-enable", "sla-disable", "sla-change" -> new OozieSlaEndpoints(ladle, control).change(call, run);
            default ->
                throw call.invalid(
                        "action",
                        "start, suspend, resume, kill, rerun, coord-rerun, bundle-rerun, change, update, ignore,"
                                + " sla-enable, sla-disable or sla-change");
        }
    }

    /** Coordinators and bundles start when they are submitted, and scripts start them all the same. */
    private void start(OozieHttpRequest call, Run run) {
        if (run.kind() == RunKind.WORKFLOW) {
            control.start(call.caller(), run.id());
        }
    }

    private void kill(OozieHttpRequest call, Run run) {
        // A type with a blank scope comes from an empty variable, and must not kill the whole coordinator.
        if (call.text("type").isEmpty() && call.text("scope").isEmpty()) {
            control.killAndWait(call.caller(), run.id());
        } else {
            ladle.scheduleChanges().kill(run, call.scope(), ofInstances(call, "kill"));
            RunControlService.awaitKill(() -> chosen(call, run).stream()
                    .allMatch(instance -> instance.status().ended()));
            call.reply(new OozieCoordinatorJson(jobs).instances(run, chosen(call, run)));
        }
    }

    private void ignore(OozieHttpRequest call, Run run) {
        if (call.context().queryParam("scope") == null) {
            ladle.scheduleChanges().ignore(run, control.admit(call.caller(), "ignore", ""));
        } else {
            ladle.scheduleChanges().ignore(run, call.scope(), ofInstances(call, "ignore"));
            call.reply(new OozieCoordinatorJson(jobs).instances(run, chosen(call, run)));
        }
    }

    private RunChangeAuditEntry ofInstances(OozieHttpRequest call, String action) {
        return control.admit(call.caller(), action, "instances " + call.required("scope"));
    }

    private List<CoordinatorInstance> chosen(OozieHttpRequest call, Run run) {
        return ladle.scheduleChanges().chosen(run, call.scope());
    }

    private void amend(OozieHttpRequest call, Run run) {
        String value = call.required("value");
        NameValueList terms = new NameValueList(
                value, List.of("endtime", "concurrency", "pausetime", "status"), OozieErrorCode.BAD_PARAMETER);
        Optional<String> status = terms.value("status").map(name -> name.toUpperCase(Locale.ROOT));
        CoordinatorChangeRequest amendment = new CoordinatorChangeRequest(
                terms.value("endtime"),
                terms.value("pausetime"),
                terms.number("concurrency"),
                status.equals(Optional.of("RUNNING")));
        if (status.isEmpty() || amendment.reactivate()) {
            ladle.scheduleChanges().amend(run, amendment, control.admit(call.caller(), "change", value));
        } else if (value.matches("(?i)status=IGNORED;?")) {
            ladle.scheduleChanges().ignore(run, control.admit(call.caller(), "ignore", ""));
        } else {
            throw terms.refusal("status can be changed to RUNNING, or by itself to IGNORED");
        }
    }

    private void update(OozieHttpRequest call, Run run) {
        Map<String, String> given = new HashMap<>(call.properties());
        given.remove(OozieJobPropertyRules.USER);
        Optional<RunChangeAuditEntry> audit =
                call.flag("dryrun", false) ? Optional.empty() : Optional.of(control.admit(call.caller(), "update", ""));
        boolean showDiff = call.flag("diff", true);
        CoordinatorChangeService.Update update =
                ladle.scheduleChanges().update(run, stored -> updated(run, stored, given), audit);
        String diff = diff("definition", update.before().xml(), update.after().xml())
                + diff(
                        "properties",
                        OozieJsonFormats.configuration(update.before().properties()),
                        OozieJsonFormats.configuration(update.after().properties()));
        ObjectNode json = object();
        json.putObject("update").put("diff", showDiff ? diff : "");
        call.reply(json);
    }

    /** A whole properties file takes the place of the stored one; single properties are laid over it. The user stays. */
    private ApplicationSubmission updated(Run run, ApplicationSubmission stored, Map<String, String> sent) {
        Map<String, String> given = new HashMap<>(stored.properties());
        given.keySet().retainAll(sent.keySet());
        given.putAll(OozieHttpRequest.withoutMasked(sent, ladle.definitions().describe(run)));
        if (!given.containsKey(OozieJobPropertyRules.COORDINATOR_PATH)) {
            return stored.with(given);
        }
        ApplicationSubmission named = ladle.definitions()
                .namedBy(OozieJobPropertyRules.merge(List.of(
                        given, Map.of(OozieJobPropertyRules.USER, stored.scope().user()))));
        return new ApplicationSubmission(named.kind(), named.definition(), named.properties(), stored.scope());
    }

    private static String diff(String part, String before, String after) {
        List<String> diff = UnifiedDiff.lines(part, before, after);
        return (diff.isEmpty() ? "No change in the " + part : String.join("\n", diff)) + "\n";
    }

    /** Unlike {@code ladle rerun}, each of Oozie's three reruns starts from scratch unless it is told to take only failures. */
    private void rerunWorkflow(OozieHttpRequest call, Run run) {
        if (run.kind() != RunKind.WORKFLOW) {
            throw call.invalid("action", "coord-rerun or bundle-rerun for " + run.id());
        }
        MaskedRunInputs stored = ladle.definitions().describe(run);
        Map<String, String> properties = new HashMap<>(OozieHttpRequest.withoutMasked(call.properties(), stored));
        // Whoever reruns it, the run keeps its user, and so its paths below /user.
        properties.put(OozieJobPropertyRules.USER, run.user());
        if (properties.containsKey(OozieJobPropertyRules.WORKFLOW_PATH)) {
            requireSameDefinition(
                    stored,
                    ladle.definitions().namedBy(OozieJobPropertyRules.merge(List.of(stored.properties(), properties))));
        }
        if (!properties.containsKey(FAILED_ONLY) && !properties.containsKey(SKIP)) {
            Map<String, String> earlier = stored.properties();
            Stream.of(FAILED_ONLY, SKIP)
                    .filter(earlier::containsKey)
                    .forEach(name -> properties.put(name, earlier.get(name)));
        }
        boolean all = !OozieJobPropertyRules.isTrue(properties, FAILED_ONLY, false);
        control.rerun(call.caller(), run.id(), (all ? Rerun.ALL : Rerun.FAILED).with(properties));
    }

    private void rerunCoordinator(OozieHttpRequest call, Run run) {
        call.required("scope");
        Rerun.Instances choice = call.scope();
        List<CoordinatorInstance> before = ladle.scheduleChanges().chosen(run, choice);
        Map<String, String> properties = OozieHttpRequest.withoutMasked(
                call.properties(), ladle.definitions().describe(run));
        control.rerun(
                call.caller(), run.id(), new Rerun(!call.flag("failed", false), Optional.empty(), choice, properties));
        Map<Integer, Integer> attempts =
                before.stream().collect(Collectors.toMap(CoordinatorInstance::number, CoordinatorInstance::attempt));
        call.reply(new OozieCoordinatorJson(jobs)
                .instances(
                        run,
                        ladle.scheduleChanges().chosen(run, choice).stream()
                                .filter(instance -> instance.attempt()
                                        > attempts.getOrDefault(instance.number(), instance.attempt()))
                                .toList()));
    }

    private void rerunBundle(OozieHttpRequest call, Run run) {
        Set<String> names = call.selectedNames("coord-scope");
        Optional<String> dates = call.selection("date-scope");
        Rerun rerun = new Rerun(
                true,
                Optional.empty(),
                new Rerun.Instances(
                        Optional.empty(), dates, call.flag("refresh", false), call.flag("nocleanup", false)),
                Map.of());
        String detail = rerun.describe(run.kind()) + (names.isEmpty() ? "" : ", in " + String.join(", ", names));
        ladle.scheduleChanges().rerunMembers(run, names, rerun, control.admit(call.caller(), "rerun", detail));
    }

    private static void requireSameDefinition(MaskedRunInputs stored, ApplicationSubmission named) {
        String file = stored.masker().mask(RunScopedFileSystems.shown(new Path(named.definition())));
        if (!file.equals(stored.file())) {
            throw OozieErrorCode.BAD_PARAMETER.refusal("a rerun reads the workflow from " + stored.file()
                    + ", not from " + file + ". Mend it there, or submit a new job");
        }
    }
}

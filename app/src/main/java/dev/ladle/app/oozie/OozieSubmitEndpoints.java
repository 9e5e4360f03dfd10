package dev.ladle.app.oozie;

import static dev.ladle.app.http.JsonReplies.object;

import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.RunControlService;
import dev.ladle.engine.application.AppDefinitionService;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.run.DryRunOutput;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code POST jobs} and {@code POST validate}. */
record OozieSubmitEndpoints(AppDefinitionService definitions, RunControlService control) {
    /** The command line cuts a coordinator's dry run into instances at these words. */
    private static final String NEW_INSTANCE = "action for new instance";

    void submit(OozieHttpRequest call) {
        control.requireChangesAllowed(call.caller());
        call.text("jobtype").ifPresent(type -> {
            throw OozieErrorCode.UNSUPPORTED.refusal(
                    "Ladle does not take a " + type + " job without a workflow around it");
        });
        Map<String, String> properties = new HashMap<>(call.properties());
        call.text("doAs").ifPresent(user -> properties.put(OozieJobPropertyRules.USER, user));
        String id = switch (call.text("action").orElse("submit")) {
            case "submit" ->
                control.submit(call.caller(), definitions.namedBy(properties)).id();
            case "start" ->
                control.run(call.caller(), definitions.namedBy(properties)).id();
            case "dryrun" -> dryRun(definitions.namedBy(properties));
            default -> throw call.invalid("action", "start or dryrun");
        };
        call.context().status(201);
        call.reply(object().put("id", id));
    }

    /** The client sends a local file as the body, and only the name of one that is on a cluster. */
    void validate(OozieHttpRequest call) {
        String file = call.required("file");
        byte[] xml = call.context().bodyAsBytes();
        if (xml.length == 0 && !call.caller().mayChange()) {
            throw new HttpException(
                    403, "a read-only token cannot make the server open " + file + ". Validate a local copy");
        }
        definitions.checkSchema(xml.length == 0 && file.contains("://") ? definitions.read(file) : xml, file);
        call.reply(object().put("validate", "Valid workflow-app"));
    }

    private String dryRun(ApplicationSubmission submission) {
        DryRunOutput result = definitions.dryRun(submission);
        return switch (submission.kind()) {
            case WORKFLOW -> "OK";
            case BUNDLE -> result.definition() + "\n";
            case COORDINATOR ->
                Stream.concat(
                                Stream.of(result.definition() + "\n***actions for instance***"),
                                result.instances().stream())
                        // The same text to an XML parser, but no place to cut.
                        .map(xml -> xml.replace(NEW_INSTANCE, "action for new&#32;instance"))
                        .collect(Collectors.joining(NEW_INSTANCE));
        };
    }
}

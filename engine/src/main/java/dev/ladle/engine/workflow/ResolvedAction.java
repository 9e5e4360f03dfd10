package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.files.DefinitionFileReader;
import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.schema.expression.EmptyPathSegmentDeleteGuard;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.properties.PropertyFileReader;
import dev.ladle.schema.workflow.RetryAttributes;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.XmlReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/**
 * An action with its expressions evaluated.
 *
 * @param shared its cluster and configuration, merged with the global ones
 * @param evaluator as the run stood when the action started
 */
record ResolvedAction(
        WorkflowNode.Action node,
        Element body,
        GlobalActionElements shared,
        RetryAttributes.Policy retry,
        ExpressionEvaluator evaluator) {
    /** Oozie refuses these, because the action's own elements set them. */
    private static final Set<String> FIXED = Set.of(
            OozieJobPropertyRules.USER,
            "fs.default.name",
            "mapred.job.tracker",
            "mapreduce.jobtracker.address",
            HadoopSiteSettings.RESOURCE_MANAGER);

    /** The elements that hold one argument or variable each. */
    private static final Set<String> WORDS = Set.of("arg", "argument", "env-var", "java-opt", "param");

    static ResolvedAction of(WorkflowNode.Action node, LoadedWorkflow workflow, ExpressionEvaluator evaluator) {
        Element body = evaluator.resolve(node.body());
        GlobalActionElements shared = workflow.global(evaluator).under(GlobalActionElements.in(body));
        conceal(body, shared, workflow.masker());
        for (String name : shared.configuration().keySet()) {
            if (FIXED.contains(name) && !SubWorkflowRunner.runs(node)) {
                throw new ActionException(
                        "JA010",
                        body.place() + ": an action's configuration may not set " + name
                                + ". Use <name-node>, <job-tracker> or the job's properties");
            }
        }
        return new ResolvedAction(node, body, shared, node.retry().resolve(evaluator), evaluator);
    }

    static void conceal(Element body, GlobalActionElements shared, SecretMasker masker) {
        masker.concealIn(shared.configuration());
        body.childTexts("password").forEach(masker::conceal);
        // Joined, so that a flag and its value in two <args> elements are seen together.
        masker.concealIn(body.children().stream().map(Element::text).collect(Collectors.joining(" ")));
        masker.concealInWords(body.children().stream()
                .filter(child -> WORDS.contains(child.name()))
                .map(Element::text)
                .toList());
    }

    /** The body with the marks of {@link EmptyPathSegmentDeleteGuard}. */
    Element markedBody(LoadedWorkflow workflow) {
        // Leniently, since this second evaluation must not fail an action that the first one let through.
        return evaluator.lenient().markingEmpty(workflow.markedProperties()).resolve(node.body());
    }

    /** Refuses to delete a path that has lost a segment because an expression in it is empty. */
    void refuseWidenedDeletes(ActionType type, LoadedWorkflow workflow) {
        Element marked = markedBody(workflow);
        if (marked.equals(body)) {
            return;
        }
        for (Element prepare : marked.children("prepare")) {
            for (Element delete : prepare.children("delete")) {
                EmptyPathSegmentDeleteGuard.requireWholePath(
                        delete.attribute("path").orElse(""), delete.place());
            }
        }
        type.deletedPaths(marked).forEach(path -> EmptyPathSegmentDeleteGuard.requireWholePath(path, body.place()));
    }

    /**
     * Weakest first: the job-xml files, config-default.xml, the global and the action's own configuration, its
     * credentials.
     */
    Map<String, String> configuration(LoadedWorkflow workflow, DefinitionFileReader files) {
        List<Map<String, String>> layers = new ArrayList<>();
        for (String name : shared.jobXml()) {
            Path file = files.resolve(workflow.directory(), name);
            // Leniently, because site files hold references such as ${system:user.name} that are not Oozie's.
            layers.add(PropertyFileReader.configuration(
                    evaluator.lenient().resolve(XmlReader.read(files.read(file), RunScopedFileSystems.shown(file)))));
        }
        layers.add(defaults(workflow));
        layers.add(shared.configuration());
        return new WorkflowCredentials(workflow.graph(), workflow.properties())
                .over(OozieJobPropertyRules.merge(layers), node, evaluator);
    }

    private static Map<String, String> defaults(LoadedWorkflow workflow) {
        Map<String, String> defaults = new HashMap<>(workflow.properties());
        defaults.keySet().retainAll(workflow.stored().defaults().keySet());
        return defaults;
    }

    @Override
    public String toString() {
        return node.toString();
    }
}

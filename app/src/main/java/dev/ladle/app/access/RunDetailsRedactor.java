package dev.ladle.app.access;

import dev.ladle.engine.Engine;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.xml.DefinitionException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Decides what the caller of one request sees of runs. Passwords are masked for everyone before this. A read-only token
 * also sees no property value that is not known to be harmless, be it in a definition, an error or a log.
 */
public final class RunDetailsRedactor {
    /** A coordinator's log passes through any number of runs. */
    private static final int MOST_REMEMBERED = 200;

    private final Engine ladle;
    private final AuthenticatedCaller caller;
    private final Map<String, UnaryOperator<String>> byRun = new HashMap<>();

    public RunDetailsRedactor(Engine ladle, AuthenticatedCaller caller) {
        this.ladle = ladle;
        this.caller = caller;
    }

    public MaskedRunInputs describe(Run run) {
        MaskedRunInputs description = ladle.definitions().describe(run);
        return caller.mayChange() ? description : description.restricted();
    }

    /** A message or a log line of a run, as the caller may see it. */
    public String redact(String runId, String text) {
        if (caller.mayChange()) {
            return text;
        }
        if (byRun.size() > MOST_REMEMBERED) {
            byRun.clear();
        }
        return byRun.computeIfAbsent(runId, this::maskerOf).apply(text);
    }

    /** An instance's message may quote its workflow, whose properties a rerun may have changed. */
    public String redact(String coordinatorId, CoordinatorInstance instance, String text) {
        return redact(
                coordinatorId, instance.workflowId().map(id -> redact(id, text)).orElse(text));
    }

    /** Nothing is shown of a run that is gone, or whose values cannot be known. */
    private UnaryOperator<String> maskerOf(String runId) {
        try {
            return ladle.runStore()
                    .find(runId)
                    .<UnaryOperator<String>>map(run -> describe(run).masker()::mask)
                    .orElse(text -> SecretMasker.MASK);
        } catch (LadleException | DefinitionException e) {
            return text -> SecretMasker.MASK;
        }
    }
}

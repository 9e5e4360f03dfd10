package dev.ladle.app.console.changes;

import dev.ladle.app.access.Caller;
import dev.ladle.app.console.page.RequestParameters;
import dev.ladle.app.control.RunControl;
import dev.ladle.app.http.HttpException;
import dev.ladle.engine.run.Rerun;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns forms into changes. Each returns what to tell the operator. */
public final class FormActions {

    private final RunControl control;

    /** What a form asks for. */
    public interface Change {
        String make(Caller caller, Run run, RequestParameters form);
    }

    /** How much of a run, or of each chosen instance, runs again. */
    enum Extent {
        FAILED,
        FROM,
        ALL
    }

    public FormActions(RunControl control) {
        this.control = control;
    }

    public String rerun(Caller caller, Run run, RequestParameters form) {
        Extent extent = form.choice("extent", Extent.class).orElse(Extent.FAILED);
        List<String> chosen = form.all("instance");
        // Without instances a rerun takes them all, which an empty choice does not mean.
        if (chosen.isEmpty() && form.text("choosing").isPresent()) {
            throw new HttpException(400, "No instance was chosen. Tick some, or give their numbers.");
        }
        Rerun.Instances instances = chosen.isEmpty()
                ? Rerun.Instances.ANY
                : new Rerun.Instances(
                        Optional.of(String.join(",", chosen)),
                        Optional.empty(),
                        false,
                        extent == Extent.ALL && form.text("delete-output").isEmpty());
        Optional<String> from = extent == Extent.FROM ? Optional.of(form.required("node")) : Optional.empty();
        if (extent == Extent.ALL && run.kind() != RunKind.WORKFLOW && chosen.isEmpty()) {
            throw new HttpException(400, "Choose the instances that are to run again from the start.");
        }
        control.rerun(caller, run.id(), new Rerun(extent == Extent.ALL, from, instances, Map.of()));
        return "Rerunning " + run.name();
    }

    public String kill(Caller caller, Run run, RequestParameters form) {
        control.kill(caller, run.id());
        return "Killing " + run.name();
    }

    public String suspend(Caller caller, Run run, RequestParameters form) {
        control.suspend(caller, run.id());
        return "Suspended " + run.name();
    }

    public String resume(Caller caller, Run run, RequestParameters form) {
        control.resume(caller, run.id());
        return "Resumed " + run.name();
    }

    public String start(Caller caller, Run run, RequestParameters form) {
        control.start(caller, run.id());
        return "Started " + run.name();
    }
}

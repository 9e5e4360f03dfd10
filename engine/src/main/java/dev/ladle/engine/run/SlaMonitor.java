package dev.ladle.engine.run;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.engine.workplace.StandaloneCommandRun;
import dev.ladle.metastore.runs.SlaMiss;
import dev.ladle.metastore.runs.SlaMissStore;
import dev.ladle.schema.time.Sla;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Watches the deadlines of one run. Each miss is recorded once, and mailed at most once. */
public final class SlaMonitor {
    private final SharedInstallationServices installation;
    private final String runId;
    private final Settings settings;
    private final PathResolutionContext scope;
    private final RunListener listener;
    private final Set<SlaMiss> known = new HashSet<>();

    public SlaMonitor(
            SharedInstallationServices installation,
            String runId,
            Settings settings,
            PathResolutionContext scope,
            RunListener listener) {
        this.installation = installation;
        this.runId = runId;
        this.settings = settings;
        this.scope = scope;
        this.listener = listener;
    }

    /**
     * Records and mails the deadlines that have been missed by now, and returns when to check again.
     *
     * @param subject the node or coordinator instance; empty for the run itself
     */
    public Optional<Instant> check(
            String subject, Sla sla, Optional<Instant> started, Optional<Instant> ended, boolean failed) {
        Instant now = installation.clock().instant();
        for (Sla.Miss event : sla.misses(started, ended, failed, now)) {
            Instant due = switch (event) {
                case START_MISS -> sla.startBy().orElseThrow();
                case END_MISS -> sla.endBy();
                case DURATION_MISS ->
                    started.orElseThrow().plus(sla.maxDuration().orElseThrow());
            };
            SlaMiss miss = new SlaMiss(subject, SlaMiss.Event.valueOf(event.name()), due);
            if (known.add(miss) && new SlaMissStore(installation.metastore()).record(runId, miss)) {
                listener.logged(runId, subject, "missed a deadline: " + event + ", due " + due);
                if (sla.alerts().contains(event) && !sla.contacts().isEmpty()) {
                    mail(miss, sla);
                }
            }
        }
        return ended.isPresent() ? Optional.empty() : sla.nextDeadline(started, now);
    }

    private void mail(SlaMiss miss, Sla sla) {
        String late = (runId + " " + miss.subject()).strip();
        Element email = element(
                "email",
                "",
                element("to", String.join(",", sla.contacts())),
                element("subject", "SLA " + miss.event() + ": " + late),
                element(
                        "body",
                        "%s missed a deadline.%nEvent: %s%nNominal time: %s%nDue: %s%n%n%s"
                                .formatted(late, miss.event(), sla.nominalTime(), miss.due(), sla.message())));
        Origin origin = new Origin(runId, miss.subject(), late, late);
        try {
            new StandaloneCommandRun(installation, scope).run(Monitor.ofLines(line -> {}), plain -> {
                Workplace workplace = plain.with(settings.asMap(), List.of());
                return installation
                        .actionType(email)
                        .run(new ActionContext(email, Map.of(), origin, () -> {}, workplace));
            });
        } catch (LadleException e) {
            // A mail that cannot be sent must not fail the run.
            listener.logged(runId, miss.subject(), "could not mail the miss: " + e.getMessage());
        }
    }

    private static Element element(String name, String text, Element... children) {
        return new Element("", name, Map.of(), text, List.of(children), Place.of("<sla:info>"));
    }
}

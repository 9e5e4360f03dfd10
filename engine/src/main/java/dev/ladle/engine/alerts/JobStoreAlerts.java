package dev.ladle.engine.alerts;

import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.alerts.JobHealth;
import dev.ladle.metastore.alerts.JobHealthStore;
import dev.ladle.metastore.alerts.JobName;
import dev.ladle.metastore.jobs.JobEvent;
import dev.ladle.metastore.jobs.JobEventQueue;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Raises the alerts for the job store's events: saved jobs and imports that fail and recover, retained log, and unknown commits. */
record JobStoreAlerts(OutboxWriter writer, Function<String, Optional<Settings>> runSettings, Runnable resume)
        implements JobEventQueue.Subscriber {
    @Override
    public void accept(JobEvent event) {
        // A recovery follows a failure outside any workflow, which went to the installation's channels.
        Settings settings = event.run()
                .filter(run -> event.type() != JobEvent.Type.SUCCEEDED_AGAIN)
                .flatMap(runSettings)
                .orElse(writer.installed());
        writer.metastore().update(session -> {
            // A success that comes twice finds its job mended, so it need not be noted.
            if (event.type() == JobEvent.Type.SUCCEEDED_AGAIN
                    || writer.history().isNew("event " + event.id(), writer.now())) {
                record(event).ifPresent(alert -> writer.raise(alert, OutboxWriter.addresses(settings)));
            }
        });
    }

    @Override
    public void afterChange() {
        resume.run();
    }

    private Optional<Alert> record(JobEvent event) {
        JobHealthStore health = new JobHealthStore(writer.metastore());
        JobName job = jobOf(event);
        String message = event.message().orElse("");
        return switch (event.type()) {
            case FAILED -> {
                health.failed(job, event.started(), writer.now());
                yield Optional.of(new Alert(Alert.Event.FAILURE, job, Alert.Source.NONE, message));
            }
            case SUCCEEDED_AGAIN -> {
                var success = new JobHealth.Success(writer.now(), event.started(), OptionalLong.empty());
                yield Optional.of(new Alert(Alert.Event.RECOVERY, job, Alert.Source.NONE, ""))
                        .filter(recovery -> health.succeeded(job, event.started(), success));
            }
            case LOG_RETAINED -> Optional.of(new Alert(Alert.Event.LOG_RETAINED, job, Alert.Source.NONE, message));
            case LOG_RELEASED -> Optional.of(new Alert(Alert.Event.LOG_RELEASED, job, Alert.Source.NONE, message));
            case UNKNOWN_COMMIT -> {
                String detail = "Commit %s to %s: %s\n'ladle resolve' lists it, and takes its outcome."
                        .formatted(event.id(), event.destination().orElseThrow(), message);
                Alert.Source source = new Alert.Source(event.run(), event.node(), Optional.empty(), Optional.empty());
                yield Optional.of(new Alert(Alert.Event.UNKNOWN_COMMIT, job, source, new SecretMasker().mask(detail)));
            }
        };
    }

    private static JobName jobOf(JobEvent event) {
        return event.key()
                .map(JobName::ofCursor)
                .orElseGet(() -> new JobName(
                        JobName.Type.TRANSFER,
                        new SecretMasker().mask(event.destination().orElseThrow())));
    }
}

package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.Workplace;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import java.util.Optional;

/** Changes to the job store that would fail if an action, resumed after a crash, made them again. */
final class IdempotentJobStoreChange {

    private IdempotentJobStoreChange() {}

    /** Stores the change together with a commit that has the action's idempotency key, unless that commit exists. */
    static void change(ToolInvocation call, String subject, Runnable change) {
        if (call.origin().isEmpty()) {
            change.run();
            return;
        }
        CommitLog log = call.environment().log();
        try (Lease lease = log.lease(subject, Optional.empty())) {
            if (log.lastOfStep(subject, Optional.empty()).filter(log::isRetryOf).isPresent()) {
                call.workplace().monitor().info("An earlier attempt has already made this change.");
                return;
            }
            record(call.workplace(), lease, "", change);
        }
    }

    /** Makes a change to the job store and a finished commit in one transaction. */
    static void record(Workplace workplace, Lease lease, String detail, Runnable change) {
        workplace.jobs().atomically(() -> {
            change.run();
            String id = lease.begin().id();
            lease.intend(id, 0, detail, Optional.empty());
            lease.done(id);
            lease.cleanedUp(id);
            return id;
        });
    }
}

package dev.ladle.engine.yarn;

import dev.ladle.engine.task.Monitor;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;

/** Lets a running job outlast a restart or fail-over of the resource manager or the name node. */
final class OutageTolerance {
    private final Duration patience;
    private final Monitor monitor;
    private OptionalLong since = OptionalLong.empty();

    OutageTolerance(Duration patience, Monitor monitor) {
        this.patience = patience;
        this.monitor = monitor;
    }

    /** Throws the failure once calls have failed for too long. A negative patience never ends, as in YARN. */
    void tolerate(IOException failure) throws IOException, InterruptedException {
        if (Thread.interrupted() || InterruptDetection.caused(failure)) {
            throw new InterruptedException();
        }
        if (since.isEmpty()) {
            since = OptionalLong.of(System.nanoTime());
            monitor.warn("lost contact with the cluster; trying again: " + YarnDiagnostics.of(failure));
        }
        if (!patience.isNegative() && System.nanoTime() - since.getAsLong() >= patience.toNanos()) {
            throw failure;
        }
    }

    void over() {
        if (since.isPresent()) {
            since = OptionalLong.empty();
            monitor.info("the cluster answers again");
        }
    }
}

package dev.ladle.transfer.commit;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.metastore.jobs.LeaseStore;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LeaseTest {
    @Test
    void aLeaseIsStillRenewedAfterAnError() {
        LeaseRequest claim =
                new LeaseRequest("token", "place", Optional.empty(), ProcessId.current(), "", Duration.ofMillis(40));
        LeaseStore leases = mock(LeaseStore.class);
        when(leases.renew(claim)).thenThrow(new OutOfMemoryError()).thenReturn(true);
        JobStore store = mock(JobStore.class);
        when(store.leases()).thenReturn(leases);

        try (Lease ignored = new Lease(store, claim, CommitLog.commandOrigin(), mock(Monitor.class))) {
            verify(leases, timeout(60_000).atLeast(3)).renew(claim);
        }
    }
}

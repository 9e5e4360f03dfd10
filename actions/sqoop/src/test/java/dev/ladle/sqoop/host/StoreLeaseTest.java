package dev.ladle.sqoop.host;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.metastore.jobs.LeaseStore;
import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.work.TransferContext;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StoreLeaseTest {
    @Test
    void aLeaseIsStillRenewedAfterAnError() {
        LeaseRequest claim =
                new LeaseRequest("token", "place", Optional.empty(), ProcessId.current(), "", Duration.ofMillis(40));
        LeaseStore leases = mock(LeaseStore.class);
        when(leases.renew(claim)).thenThrow(new OutOfMemoryError()).thenReturn(true);
        JobStore store = mock(JobStore.class);
        when(store.leases()).thenReturn(leases);

        try (StoreLease ignored = new StoreLease(store, claim, Author.command(), mock(TransferContext.class))) {
            verify(leases, timeout(60_000).atLeast(3)).renew(claim);
        }
    }
}

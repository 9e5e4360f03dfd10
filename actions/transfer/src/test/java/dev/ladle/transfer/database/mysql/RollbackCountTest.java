package dev.ladle.transfer.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.database.mysql.MySqlXaTransactions.RollbackCount;
import org.junit.jupiter.api.Test;

class RollbackCountTest {
    private static final long PREPARED = 4_000_000_000L;

    @Test
    void vouchesOnlyForAnUnbrokenCountOnTheSameServer() {
        long mark = new RollbackCount("1 a 3306", 0, 100, PREPARED).mark();

        assertThat(new RollbackCount("1 a 3306", 0, 101, PREPARED + 60).isUnchangedSince(mark))
                .isTrue();
        assertThat(new RollbackCount("1 a 3306", 1, 100, PREPARED + 60).isUnchangedSince(mark))
                .as("a rollback")
                .isFalse();
        assertThat(new RollbackCount("1 a 3306", 0, PREPARED, PREPARED + 60).isUnchangedSince(mark))
                .as("a restart")
                .isFalse();
        assertThat(new RollbackCount("2 b 3306", 0, 100, PREPARED + 60).isUnchangedSince(mark))
                .as("a failover")
                .isFalse();
    }
}

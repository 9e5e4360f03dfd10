package dev.ladle.transfer.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.contains;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlWriteStrategyTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGaleraNodeGetsNeitherNamedLocksNorXa(boolean galera) throws SQLException {
        Database database = mock(Database.class);
        when(database.options()).thenReturn(ConnectionOptions.of("jdbc:mysql://db/shop"));
        when(database.strings("SELECT VERSION()")).thenReturn(List.of("8.0.36-28.1"));
        when(database.strings(contains("wsrep_on"))).thenReturn(galera ? List.of("wsrep_on") : List.of());

        assertThat(new MySqlWriteStrategy().signals(database).isEmpty()).isEqualTo(galera);
        assertThat(new MySqlWriteStrategy().transactions(database) instanceof MySqlXaTransactions)
                .isEqualTo(!galera);
    }
}

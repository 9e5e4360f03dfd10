package dev.ladle.transfer.database;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import dev.ladle.testing.TestDriver;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryCancellationTest {
    @Test
    void aStatementThatIsClosedWhileItIsCancelledCausesNoFailure(@TempDir Path directory) throws SQLException {
        ConnectionOptions options = new ConnectionOptions(
                "jdbc:h2:mem:",
                Optional.empty(),
                Optional.empty(),
                Optional.of(RacingDriver.class.getName()),
                Map.of(),
                Optional.empty(),
                OptionalInt.empty(),
                false);
        try (Database database = Database.connect(options, new TestSite(directory));
                Statement ignored = database.createStatement()) {
            assertThatCode(database.canceller()::cancelQuery).doesNotThrowAnyException();
        }
    }

    /** Its statements fail as those of Connector/J do when they lose that race. */
    public static final class RacingDriver extends TestDriver {
        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            Connection real = connectDirectly(url, properties);
            Connection connection = mock(Connection.class, delegatesTo(real));
            doAnswer(call -> {
                        Statement statement = mock(Statement.class, delegatesTo(real.createStatement()));
                        doThrow(new NullPointerException("session"))
                                .when(statement)
                                .cancel();
                        return statement;
                    })
                    .when(connection)
                    .createStatement();
            return connection;
        }
    }
}

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.Row;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Prints the CQL that makes a keyspace's job store again, one statement to a line. Takes the port and the keyspace. */
final class DumpJobStore {
    private DumpJobStore() {}

    public static void main(String[] arguments) {
        String keyspace = arguments[1];
        try (CqlSession session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])))
                .withLocalDatacenter("datacenter1")
                .withKeyspace(keyspace)
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(60))
                        .build())
                .build()) {
            for (Row table : session.execute("DESCRIBE TABLE ladle_job_store")) {
                System.out.println(table.getString("create_statement")
                        .replace(keyspace + ".", "")
                        .replaceAll("\\s+", " "));
            }
            for (Row row : session.execute("SELECT JSON * FROM ladle_job_store")) {
                System.out.println(
                        "INSERT INTO ladle_job_store JSON '" + row.getString(0).replace("'", "''") + "';");
            }
        }
    }
}

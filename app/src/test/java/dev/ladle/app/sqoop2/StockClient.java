package dev.ladle.app.sqoop2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.sqoop.client.SqoopClient;
import org.apache.sqoop.model.MConnection;
import org.apache.sqoop.model.MForm;
import org.apache.sqoop.model.MInput;
import org.apache.sqoop.model.MJob;
import org.apache.sqoop.model.MSubmission;
import org.apache.sqoop.model.MValidatedElement;
import org.apache.sqoop.validation.Status;

/** Sqoop 1.99.3's own client, with shorter ways to fill in and read its forms. */
public final class StockClient extends SqoopClient {

    public StockClient(Object address, String token) {
        super(address + "/sqoop/" + token + "/");
    }

    /** Inputs and their values take turns. */
    public MConnection connection(String name, Object... inputs) {
        MConnection connection = newConnection("generic-jdbc-connector");
        connection.setName(name);
        fill(forms(connection), inputs);
        return connection;
    }

    MConnection connection(String name, TestDatabase database) {
        return connection(
                name,
                "connection.jdbcDriver",
                database.kind() == TestDatabase.Kind.MARIADB ? "com.mysql.jdbc.Driver" : "org.postgresql.Driver",
                "connection.connectionString",
                database.url(),
                "connection.username",
                database.user(),
                "connection.password",
                database.password());
    }

    public MJob job(String name, long connection, MJob.Type type, Object... inputs) {
        MJob job = newJob(connection, type);
        job.setName(name);
        fill(forms(job), inputs);
        return job;
    }

    long created(MConnection connection) {
        assertThat(createConnection(connection))
                .as("%s", messages(forms(connection)))
                .isEqualTo(Status.FINE);
        return connection.getPersistenceId();
    }

    public long created(MJob job) {
        assertThat(createJob(job)).as("%s", messages(forms(job))).isEqualTo(Status.FINE);
        return job.getPersistenceId();
    }

    /** Starts a job and waits for its end. */
    public MSubmission run(long job) throws Exception {
        startSubmission(job);
        return awaitEnd(job);
    }

    MSubmission awaitEnd(long job) throws Exception {
        Eventually.holds(
                "job " + job + " has ended",
                () -> !getSubmissionStatus(job).getStatus().isRunning());
        return getSubmissionStatus(job);
    }

    static long rowsRead(MSubmission submission) {
        return submission
                .getCounters()
                .getCounterGroup("org.apache.sqoop.submission.counter.SqoopCounters")
                .getCounter("ROWS_READ")
                .getValue();
    }

    static List<MForm> forms(MConnection connection) {
        return both(
                connection.getConnectorPart().getForms(),
                connection.getFrameworkPart().getForms());
    }

    static List<MForm> forms(MJob job) {
        return both(job.getConnectorPart().getForms(), job.getFrameworkPart().getForms());
    }

    @SuppressWarnings("unchecked") // Each input is given a value of its own type.
    static void fill(List<MForm> forms, Object... inputs) {
        for (int at = 0; at < inputs.length; at += 2) {
            Object name = inputs[at];
            MInput<?> input = inputs(forms)
                    .filter(found -> found.getName().equals(name))
                    .findFirst()
                    .orElseThrow();
            ((MInput<Object>) input).setValue(inputs[at + 1]);
        }
    }

    static Map<String, Object> values(List<MForm> forms) {
        Map<String, Object> values = new TreeMap<>();
        inputs(forms).filter(input -> !input.isEmpty()).forEach(input -> values.put(input.getName(), input.getValue()));
        return values;
    }

    /** The status and message of each form and input that is not fine. */
    static Map<String, String> messages(List<MForm> forms) {
        Map<String, String> messages = new TreeMap<>();
        elements(forms)
                .filter(element -> element.getValidationStatus() != Status.FINE)
                .forEach(element -> messages.put(
                        element.getName(), element.getValidationStatus() + ": " + element.getValidationMessage()));
        return messages;
    }

    static Stream<MValidatedElement> elements(List<MForm> forms) {
        return Stream.concat(forms.stream(), inputs(forms));
    }

    private static Stream<MInput<?>> inputs(List<MForm> forms) {
        return forms.stream().flatMap(form -> form.getInputs().stream());
    }

    private static List<MForm> both(List<MForm> connector, List<MForm> framework) {
        return Stream.concat(connector.stream(), framework.stream()).toList();
    }
}

package dev.ladle.app.sqoop2.forms;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.secrets.Masker;
import dev.ladle.sqoop.connections.Access;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.Site;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * A connection's forms as a client has filled them in. Clients never get a password, so an empty or masked one that
 * they send back stands for the one that is stored. It does so only while the URL, driver and properties stay as they
 * are: each of those can send the password to a server of the client's choice.
 */
public final class ConnectionForm {
    private static final String MASKED = "This holds " + Masker.MASK + " in place of a password. Give the password";

    private final Verdict verdict = new Verdict(Forms.CONNECTION);
    private final Values values;
    private final Optional<Access> before;
    private final boolean sameAddress;
    private final String url;
    private final Map<String, String> parameters;

    /** Checks the forms, and tries the login if they are acceptable. */
    public ConnectionForm(JsonNode connection, Optional<Access> before, Site site) {
        this.values = Forms.CONNECTION.read(connection, verdict);
        this.before = before;
        String sentUrl = values.filled(Input.URL).orElse("");
        Optional<Access> same = before.filter(old -> sentUrl.equals(old.shownUrl())
                && values.filled(Input.DRIVER).equals(old.driver())
                && values.properties().equals(old.shownParameters()));
        this.sameAddress = same.isPresent();
        this.url = same.map(Access::url).orElse(sentUrl);
        this.parameters = same.map(Access::parameters).orElse(values.properties());
        check(site.classLoader());
        verdict.proceed(() -> logIn(site));
    }

    /** Puts the forms into a connection's JSON, without passwords. */
    public static ObjectNode write(Access access, ObjectNode connection) {
        Map<Input, String> texts = new EnumMap<>(Map.of(Input.URL, access.shownUrl()));
        access.driver().ifPresent(driver -> texts.put(Input.DRIVER, driver));
        access.user().ifPresent(user -> texts.put(Input.USER, user));
        access.limit().ifPresent(limit -> texts.put(Input.MAX_CONNECTIONS, Integer.toString(limit)));
        return Forms.CONNECTION.write(new Values(texts, access.shownParameters()), connection);
    }

    public Verdict verdict() {
        return verdict;
    }

    /** Only for forms that are acceptable. */
    public Access access() {
        return new Access(
                url,
                values.filled(Input.DRIVER),
                values.filled(Input.USER),
                values.exact(Input.PASSWORD)
                        .or(() -> before.flatMap(Access::password))
                        .filter(password -> !password.isEmpty()),
                parameters,
                values.filled(Input.MAX_CONNECTIONS).stream()
                        .mapToInt(Integer::parseInt)
                        .findFirst());
    }

    private void check(ClassLoader classLoader) {
        Optional<String> driver = values.filled(Input.DRIVER);
        // One that was made on the command line may have none.
        verdict.refuseIf(
                driver.isEmpty() && before.map(old -> old.driver().isPresent()).orElse(true),
                Input.DRIVER,
                "Name the JDBC driver's class, such as org.postgresql.Driver");
        if (url.startsWith("jdbc:")) {
            Drivers.missing(url, driver, classLoader).ifPresent(reason -> verdict.refuse(Input.DRIVER, reason));
        } else {
            verdict.refuse(Input.URL, "Give a JDBC URL, such as jdbc:postgresql://host/name");
        }
        verdict.refuseIf(
                !sameAddress
                        && values.exact(Input.PASSWORD).isEmpty()
                        && before.flatMap(Access::password).isPresent(),
                Input.PASSWORD,
                "The URL, driver or properties have changed. Give the password again");
        verdict.refuseIf(url.contains(Masker.MASK), Input.URL, MASKED);
        verdict.refuseIf(
                parameters.values().stream().anyMatch(value -> value.contains(Masker.MASK)), Input.PROPERTIES, MASKED);
    }

    /** A database that is down now may be up when a job runs. */
    private void logIn(Site site) {
        try {
            Database.connect(access().options(), site).close();
        } catch (TransferException e) {
            verdict.warnOfAll(String.valueOf(e.getMessage()));
        }
    }
}

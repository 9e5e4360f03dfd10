package dev.ladle.app.store;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.connections.ConnectionProfile;
import dev.ladle.sqoop.connections.NamedConnection;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;
import dev.ladle.transfer.database.ConnectionOptions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "connections",
        description = "List, change or test the logins that 'sqoop --connection NAME' uses. No password is ever shown.",
        footer = {
            "  ladle connections set shop --connect jdbc:postgresql://db/shop --username etl -P",
            "  ladle connections set shop -P < new-password.txt",
            "  ladle connections set shop --max-connections 8",
            "  ladle connections test shop"
        })
public final class ConnectionsCommand extends Subcommand implements Runnable {

    @Override
    public void run() {
        list();
    }

    @Command(name = "list", description = "List the connections.")
    void list() {
        List<NamedConnection> all = with(NamedConnectionStore::all);
        TextTable table = new TextTable("ID", "NAME", "URL", "USER", "DRIVER", "PARAMETERS", "LIMIT", "STATE");
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        for (NamedConnection connection : all) {
            ConnectionProfile access = connection.access();
            ObjectNode entry = list.addObject()
                    .put("id", connection.id())
                    .put("name", connection.name())
                    .put("url", access.shownUrl())
                    .put("user", access.user().orElse(null))
                    .put("driver", access.driver().orElse(null))
                    .put("maxConnections", access.limit().orElse(0))
                    .put("enabled", connection.registration().enabled());
            access.shownParameters().forEach(entry.putObject("parameters")::put);
            table.add(
                    Long.toString(connection.id()),
                    connection.name(),
                    access.shownUrl(),
                    access.user().orElse(""),
                    access.driver().orElse(""),
                    access.parameters().isEmpty()
                            ? ""
                            : access.shownParameters().toString(),
                    access.limit().isEmpty()
                            ? ""
                            : Integer.toString(access.limit().getAsInt()),
                    connection.registration().enabled() ? "" : "disabled");
        }
        print(list, () -> print(table));
        if (all.isEmpty()) {
            remark("There is no connection. 'ladle connections set' makes one.");
        }
    }

    @Command(
            name = "set",
            description = "Make a connection, or change the parts that are given. Empty text clears one.")
    void set(@Parameters(paramLabel = "NAME") String name, @Mixin Changes changes) throws IOException {
        Sqoop2IdAndHistory.requireValidName(name);
        Optional<String> password = changes.askPassword ? Optional.of(SecretsCommand.password(name)) : Optional.empty();
        NamedConnection saved =
                with(connections -> connections.save(name, before -> changes.over(before, password), changes.enabled));
        ladle().audit("set", "connection " + name, "");
        remark("Saved the connection " + name + " to " + saved.access() + ".");
    }

    @Command(
            name = "test",
            description = "Log in with connections, by default with all that are enabled. Exit 1 if one fails.")
    int test(@Parameters(paramLabel = "NAME", arity = "0..*") @Nullable List<String> given) {
        List<String> names = given != null
                ? given
                : with(NamedConnectionStore::all).stream()
                        .filter(connection -> connection.registration().enabled())
                        .map(NamedConnection::name)
                        .toList();
        if (names.isEmpty()) {
            throw new LadleException("there is no enabled connection to test. 'ladle connections set' makes one");
        }
        ArrayNode results = JsonNodeFactory.instance.arrayNode();
        boolean allWork = true;
        for (String name : names) {
            ObjectNode result = results.addObject().put("name", name);
            try {
                result.put("ok", true).put("server", this.<String>with(connections -> connections.test(name)));
            } catch (LadleException e) {
                result.put("ok", false).put("error", e.getMessage());
                allWork = false;
            }
            if (!wantsJson()) {
                println(name
                        + (result.has("error")
                                ? ": FAILED: " + result.get("error").asText()
                                : ": OK, " + result.get("server").asText()));
            }
        }
        if (wantsJson()) {
            invocation().print(results);
        }
        return allWork ? 0 : 1;
    }

    @Command(name = "delete", description = "Forget a connection that no saved job uses.")
    void delete(@Parameters(paramLabel = "NAME") String name) {
        invocation().transfers().deleteConnection(name);
    }

    private <T> T with(Function<NamedConnectionStore, T> work) {
        return invocation().command("connections", workplace -> work.apply(new NamedConnectionStore(workplace)));
    }

    @SuppressWarnings("FieldCanBeFinal") // Picocli sets the options.
    static final class Changes {
        @Option(names = "--connect", paramLabel = "URL", description = "The database's JDBC URL.")
        private Optional<String> url = Optional.empty();

        @Option(names = "--username", paramLabel = "USER", description = "The user to log in as.")
        private Optional<String> user = Optional.empty();

        @Option(names = "-P", description = "Take the password from the terminal or standard input.")
        private boolean askPassword;

        @Option(names = "--no-password", description = "Forget the password.")
        private boolean noPassword;

        @Option(names = "--keep-password", description = "Let the stored password go to another server.")
        private boolean keepPassword;

        @Option(names = "--driver", paramLabel = "CLASS", description = "The JDBC driver, if the URL does not find it.")
        private Optional<String> driver = Optional.empty();

        @Option(names = "--param", paramLabel = "NAME=VALUE", description = "A setting for the JDBC driver.")
        private Map<String, String> parameters = new HashMap<>();

        @Option(
                names = "--max-connections",
                paramLabel = "N",
                description = "The most sessions of all running commands together; 0 for no limit.")
        private Optional<Integer> limit = Optional.empty();

        @Option(names = "--enabled", negatable = true, description = "Whether commands may use it.")
        private Optional<Boolean> enabled = Optional.empty();

        ConnectionProfile over(Optional<ConnectionProfile> before, Optional<String> password) {
            ConnectionProfile after = merged(before, password);
            List<String> given = ConnectionOptions.of(url.orElse(""), user, password, driver, parameters)
                    .secrets();
            boolean moves =
                    before.filter(old -> !old.server().equals(after.server())).isPresent();
            if (moves && !keepPassword && !given.containsAll(after.options().secrets())) {
                throw new LadleException("this would send a stored password to another server. Give that server's too,"
                        + " as with -P or --no-password, or add --keep-password");
            }
            return after;
        }

        private ConnectionProfile merged(Optional<ConnectionProfile> before, Optional<String> password) {
            Map<String, String> merged =
                    new HashMap<>(before.map(ConnectionProfile::parameters).orElse(Map.of()));
            parameters.forEach((name, value) -> merged.compute(name, (same, old) -> value.isEmpty() ? null : value));
            return new ConnectionProfile(
                    url.map(String::strip)
                            .or(() -> before.map(ConnectionProfile::url))
                            .orElseThrow(() -> new LadleException("a new connection needs --connect URL")),
                    driver.or(() -> before.flatMap(ConnectionProfile::driver)).filter(name -> !name.isEmpty()),
                    user.or(() -> before.flatMap(ConnectionProfile::user)).filter(name -> !name.isEmpty()),
                    password.or(
                            () -> before.flatMap(ConnectionProfile::password).filter(kept -> !noPassword)),
                    merged,
                    limit.map(most -> most == 0 ? OptionalInt.empty() : OptionalInt.of(most))
                            .or(() -> before.map(ConnectionProfile::limit))
                            .orElse(OptionalInt.empty()));
        }
    }
}

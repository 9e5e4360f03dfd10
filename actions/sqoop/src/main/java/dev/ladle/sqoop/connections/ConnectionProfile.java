package dev.ladle.sqoop.connections;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.secrets.VisiblePropertyPolicy;
import dev.ladle.sqoop.options.JdbcDriverProperties;
import dev.ladle.sqoop.options.ServerAddress;
import dev.ladle.transfer.commit.Relocations;
import dev.ladle.transfer.database.ConnectionOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * How a named connection reaches its database.
 *
 * @param parameters passed to the driver
 * @param limit the most sessions that all its commands together may have open
 */
public record ConnectionProfile(
        String url,
        Optional<String> driver,
        Optional<String> user,
        Optional<String> password,
        Map<String, String> parameters,
        OptionalInt limit) {

    public ConnectionProfile {
        if (!url.startsWith("jdbc:")) {
            throw new LadleException("A connection needs a JDBC URL, which starts with jdbc:");
        }
        if (limit.orElse(1) < 1) {
            throw new LadleException("A limit on connections is at least 1, not " + limit.getAsInt());
        }
        parameters = Map.copyOf(parameters);
    }

    /** The login of a command that has {@code --connect}, without its password. */
    public static ConnectionProfile of(SqoopCommand command, Map<String, String> parameters) {
        return new ConnectionProfile(
                command.required(Flag.CONNECT).strip(),
                command.text(Flag.DRIVER).map(String::strip),
                command.text(Flag.USERNAME),
                Optional.empty(),
                parameters,
                OptionalInt.empty());
    }

    /** Names the first part in which another login differs from this one. Passwords and limits do not count. */
    public Optional<String> differenceFrom(ConnectionProfile other) {
        if (!shownUrl().equals(other.shownUrl())) {
            return Optional.of("URL");
        }
        if (!user.equals(other.user)) {
            return Optional.of("user");
        }
        if (!driver.equals(other.driver)) {
            return Optional.of("driver");
        }
        return shownParameters().equals(other.shownParameters())
                ? Optional.empty()
                : Optional.of("set of driver parameters");
    }

    public ServerAddress server() {
        return ServerAddress.of(url, parameters);
    }

    /** How to connect now that the database may have moved. */
    public ConnectionOptions options(Workplace workplace) {
        return ConnectionOptions.of(Relocations.follow(url, workplace), user, password, driver, parameters);
    }

    public ConnectionOptions options() {
        return ConnectionOptions.of(url, user, password, driver, parameters);
    }

    /** The URL with its passwords masked. */
    public String shownUrl() {
        SecretMasker masker = new SecretMasker();
        ConnectionOptions.of(url).secrets().forEach(masker::conceal);
        return masker.mask(url);
    }

    /** The parameters in order, with their passwords masked. */
    public Map<String, String> shownParameters() {
        List<String> secrets = ConnectionOptions.of("jdbc:", user, Optional.empty(), driver, parameters)
                .secrets();
        Map<String, String> shown = new TreeMap<>();
        parameters.forEach((name, value) ->
                shown.put(name, secrets.contains(value) ? SecretMasker.MASK : new SecretMasker().mask(value)));
        return shown;
    }

    /** For read-only users: no password, and no parameter's value unless it is known to be harmless. */
    public ConnectionProfile restricted() {
        return new ConnectionProfile(
                options().address(), driver, user, Optional.empty(), VisiblePropertyPolicy.only(parameters), limit);
    }

    /** The command with these flags in place of its {@code --connection}. */
    public SqoopCommand applyTo(SqoopCommand command) {
        Map<Flag, String> flags =
                new LinkedHashMap<>(command.without(Flag.CONNECTION).flags());
        flags.put(Flag.CONNECT, url);
        driver.ifPresent(name -> flags.put(Flag.DRIVER, name));
        user.ifPresent(name -> flags.put(Flag.USERNAME, name));
        password.ifPresent(text -> flags.put(Flag.PASSWORD, text));
        if (!parameters.isEmpty()) {
            flags.put(Flag.CONNECTION_PARAMS, JdbcDriverProperties.spell(parameters));
        }
        return new SqoopCommand(command.tool(), command.generic(), flags, command.trailing());
    }

    @Override
    public String toString() {
        return options().address();
    }
}

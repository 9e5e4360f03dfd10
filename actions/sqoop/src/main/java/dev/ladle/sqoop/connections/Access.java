package dev.ladle.sqoop.connections;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.secrets.HarmlessValues;
import dev.ladle.engine.secrets.Masker;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.options.DriverParameters;
import dev.ladle.transfer.database.ConnectionOptions;
import java.util.EnumMap;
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
public record Access(
        String url,
        Optional<String> driver,
        Optional<String> user,
        Optional<String> password,
        Map<String, String> parameters,
        OptionalInt limit) {

    public Access {
        if (!url.startsWith("jdbc:")) {
            throw new LadleException("A connection needs a JDBC URL, which starts with jdbc:");
        }
        if (limit.orElse(1) < 1) {
            throw new LadleException("A limit on connections is at least 1, not " + limit.getAsInt());
        }
        parameters = Map.copyOf(parameters);
    }

    public ConnectionOptions options() {
        return new ConnectionOptions(
                url, user, password, driver, parameters, Optional.empty(), OptionalInt.empty(), false);
    }

    /** The URL with its passwords masked. */
    public String shownUrl() {
        Masker masker = new Masker();
        ConnectionOptions.of(url).secrets().forEach(masker::conceal);
        return masker.mask(url);
    }

    /** The parameters in order, with their passwords masked. */
    public Map<String, String> shownParameters() {
        List<String> secrets = new Access("jdbc:", driver, user, Optional.empty(), parameters, limit)
                .options()
                .secrets();
        Map<String, String> shown = new TreeMap<>();
        parameters.forEach(
                (name, value) -> shown.put(name, secrets.contains(value) ? Masker.MASK : new Masker().mask(value)));
        return shown;
    }

    /** For showing to those who may only look: no password, and no parameter's value unless it is known to be harmless. */
    public Access restricted() {
        return new Access(options().address(), driver, user, Optional.empty(), HarmlessValues.only(parameters), limit);
    }

    /** The command with these flags in place of its {@code --connection}. */
    public Command applyTo(Command command) {
        Map<Flag, String> flags = new EnumMap<>(Flag.class);
        flags.putAll(command.without(Flag.CONNECTION).flags());
        flags.put(Flag.CONNECT, url);
        driver.ifPresent(name -> flags.put(Flag.DRIVER, name));
        user.ifPresent(name -> flags.put(Flag.USERNAME, name));
        password.ifPresent(text -> flags.put(Flag.PASSWORD, text));
        if (!parameters.isEmpty()) {
            flags.put(Flag.CONNECTION_PARAMS, DriverParameters.spell(parameters));
        }
        return new Command(command.tool(), command.generic(), flags, command.trailing());
    }

    @Override
    public String toString() {
        return options().address();
    }
}

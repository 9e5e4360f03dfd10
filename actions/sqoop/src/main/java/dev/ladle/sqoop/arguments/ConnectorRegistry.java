package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.error.LadleException;
import dev.ladle.secrets.SecretNameClassifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connectors that a class loader sees, and all tools and flags: the standard ones and theirs. */
public final class ConnectorRegistry {
    private static final List<Flag> STANDARD_FLAGS = Flag.constantsOf(Flag.class);

    /** Without any connector. */
    public static final ConnectorRegistry STANDARD = new ConnectorRegistry(List.of());

    /** A command asks several times, and without jars of the user's the answer never changes. */
    private static volatile @Nullable ConnectorRegistry builtIn;

    private final List<TransferConnector> connectors;
    private final Map<String, Tool> tools = new LinkedHashMap<>();
    private final Map<String, Flag> flags = new LinkedHashMap<>();

    ConnectorRegistry(List<TransferConnector> connectors) {
        this.connectors = connectors;
        Map<Object, String> owners = new HashMap<>();
        add("Ladle", Tool.standard(), STANDARD_FLAGS, owners);
        for (TransferConnector connector : connectors) {
            String owner = connector.getClass().getName();
            add(owner, connector.tools(), connector.flags(), owners);
            // The engine and the console mask a value by its flag's name, also where the connector is not loaded.
            for (Flag flag : connector.flags()) {
                if (flag.type() == FlagValueType.SECRET && !SecretNameClassifier.isSecret(flag.name())) {
                    throw new LadleException("The flag " + flag + " of " + owner
                            + " takes a secret, so its name must end in a word such as password, secret or token");
                }
            }
        }
        UnsupportedFeatures.FLAGS.forEach(flag -> flags.putIfAbsent(flag.name(), flag));
    }

    public static ConnectorRegistry of(ClassLoader loader) {
        return loader.equals(ConnectorRegistry.class.getClassLoader()) ? builtIn() : load(loader);
    }

    private static ConnectorRegistry load(ClassLoader loader) {
        try {
            // The order of the jars in a directory is arbitrary, and help must not vary with it.
            return new ConnectorRegistry(ServiceLoader.load(TransferConnector.class, loader).stream()
                    .sorted(Comparator.comparing(provider -> provider.type().getName()))
                    .map(ServiceLoader.Provider::get)
                    .toList());
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new LadleException("Cannot load a connector: " + e + ". Fix or remove its jar", e);
        }
    }

    /** With the connectors that lie beside Ladle's own jars, and none from the user's. */
    public static ConnectorRegistry builtIn() {
        ConnectorRegistry known = builtIn;
        if (known == null) {
            known = load(ConnectorRegistry.class.getClassLoader());
            builtIn = known;
        }
        return known;
    }

    public List<TransferConnector> connectors() {
        return connectors;
    }

    /** The connector that runs the command. Absent if the command involves only databases and files. */
    public Optional<TransferConnector> handling(SqoopCommand command) {
        List<TransferConnector> found = connectors.stream()
                .filter(connector -> connector.handles(command))
                .toList();
        if (found.size() > 1) {
            throw new LadleException("The command has flags of two connectors, "
                    + found.get(0).getClass().getName() + " and "
                    + found.get(1).getClass().getName() + ". Run it once for each");
        }
        return found.stream().findFirst();
    }

    public List<Tool> tools() {
        return List.copyOf(tools.values());
    }

    public Optional<Tool> tool(String name) {
        return Optional.ofNullable(tools.get(name));
    }

    /** In the order in which help shows them. */
    public List<Flag> flags() {
        return List.copyOf(flags.values());
    }

    public List<Flag> flagsOf(Tool tool) {
        return flags.values().stream().filter(flag -> flag.belongsTo(tool)).toList();
    }

    /** The flag with this name or letter, given without dashes. */
    public Optional<Flag> flag(String name) {
        return name.length() > 1 || flags.containsKey(name)
                ? Optional.ofNullable(flags.get(name))
                : flags.values().stream()
                        .filter(flag -> flag.letter().equals(Optional.of(name)))
                        .findFirst();
    }

    /** Each pair of flags that a connector has declared with {@link Flag#insteadOf}. */
    List<List<Flag>> alternatives() {
        return flags.values().stream()
                .flatMap(flag -> flag.alternative().map(other -> List.of(other, flag)).stream())
                .toList();
    }

    private void add(String owner, List<Tool> ownTools, List<Flag> ownFlags, Map<Object, String> owners) {
        for (Object claimed :
                Stream.concat(ownTools.stream(), ownFlags.stream()).toList()) {
            String earlier = owners.putIfAbsent(claimed, owner);
            if (earlier != null) {
                throw new LadleException(
                        earlier + " and " + owner + " both have " + claimed + ". Remove the jar of one");
            }
        }
        ownTools.forEach(tool -> tools.put(tool.name(), tool));
        ownFlags.forEach(flag -> flags.put(flag.name(), flag));
    }
}

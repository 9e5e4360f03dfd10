package dev.ladle.sqoop.tools;

import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.HiveRules;
import dev.ladle.sqoop.arguments.SqoopCommand;
import dev.ladle.sqoop.arguments.Tool;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;

/** The systems other than SQL databases and files, each served by a {@link Connector} in a module of its own. */
public enum Store {
    HIVE,
    CASSANDRA;

    static Optional<Store> namedBy(SqoopCommand command) {
        if (HiveRules.applyTo(command)) {
            return Optional.of(HIVE);
        }
        if (command.tool() == Tool.CQL_IMPORT || command.tool() == Tool.CQL_EXPORT) {
            return Optional.of(CASSANDRA);
        }
        return Optional.empty();
    }

    Connector connector() {
        return ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(connector -> connector.store() == this)
                .findFirst()
                .orElseThrow(() -> new LadleException("This command needs dev.ladle:ladle-"
                        + name().toLowerCase(Locale.ROOT) + " on the class path"));
    }
}

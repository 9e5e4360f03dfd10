package dev.ladle.sqoop.connections;

import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.saved.Sqoop2Metadata;

/** What {@code --connection NAME} stands for. */
public record NamedConnection(String name, Sqoop2Metadata registration, ConnectionProfile access) {

    public NamedConnection {
        Sqoop2Metadata.requireValidName(name);
    }

    public long id() {
        return registration.id();
    }

    public NamedConnection with(Sqoop2Metadata other) {
        return new NamedConnection(name, other, access);
    }

    public NamedConnection requireEnabled() {
        if (!registration.enabled()) {
            throw new LadleException(
                    "The connection " + name + " is disabled. 'ladle connections set NAME --enabled' allows its use");
        }
        return this;
    }
}

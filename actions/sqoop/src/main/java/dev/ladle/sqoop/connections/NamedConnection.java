package dev.ladle.sqoop.connections;

import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;

/** What {@code --connection NAME} stands for. */
public record NamedConnection(String name, Sqoop2IdAndHistory registration, ConnectionProfile access) {

    public NamedConnection {
        Sqoop2IdAndHistory.requireValidName(name);
    }

    public long id() {
        return registration.id();
    }

    public NamedConnection with(Sqoop2IdAndHistory other) {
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

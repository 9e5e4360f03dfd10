package dev.ladle.metastore.alerts;

import dev.ladle.metastore.Metastore;
import java.util.Optional;

/** Where the server that started last on this metastore is reached, so that any process can link to its console. */
public record ServerAddressStore(Metastore metastore) {
    public void set(String url) {
        metastore.update(session -> {
            session.execute("DELETE FROM server_address");
            session.execute("INSERT INTO server_address VALUES (?)", url);
        });
    }

    public Optional<String> get() {
        return metastore.value(String.class, "SELECT url FROM server_address");
    }
}

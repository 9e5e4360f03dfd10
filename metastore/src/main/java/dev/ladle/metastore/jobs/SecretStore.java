package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
import java.util.List;
import java.util.Optional;

/** Passwords by name, stored encrypted. */
public final class SecretStore {
    private static final Namespace SHELF = new Namespace("secret", false);

    private final Documents documents;
    private final FieldEncryptor sealer;

    SecretStore(Documents documents, FieldEncryptor sealer) {
        this.documents = documents;
        this.sealer = sealer;
    }

    /** In order. */
    public List<String> names() {
        return documents.all(SHELF).map(secret -> secret.text("name")).sorted().toList();
    }

    public Optional<String> find(String name) {
        return documents.get(SHELF, name).map(secret -> sealer.unseal(secret.text("sealed")));
    }

    public void set(String name, String value) {
        put(name, value);
        documents.storage().sync();
    }

    /** Returns false if there is no such secret. */
    public boolean delete(String name) {
        return documents.atomically(() -> {
            boolean found = documents.get(SHELF, name).isPresent();
            if (found) {
                documents.delete(SHELF, name);
            }
            return found;
        });
    }

    void put(String name, String value) {
        documents.put(SHELF, name, new Document().set("name", name).set("sealed", sealer.seal(value)));
    }
}

package dev.ladle.metastore.jobs;

import dev.ladle.metastore.AesKey;
import dev.ladle.metastore.KeyRing;
import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.storage.Namespace;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * The data keys of a job store outside the metastore. It holds them wrapped by a master key that it never sees. They are
 * read for each use, as another host may have rotated them.
 */
final class SharedKeys {
    private static final Namespace SHELF = new Namespace("keys", true);
    private static final String KEY = "ring";

    private final Documents documents;
    private final MasterKey masterKey;
    private final Metastore home;

    SharedKeys(Documents documents, MasterKey masterKey, Metastore home) {
        this.documents = documents;
        this.masterKey = masterKey;
        this.home = home;
    }

    FieldEncryptor sealer() {
        return new FieldEncryptor(text -> ring().seal(text), bytes -> ring().unseal(bytes));
    }

    void rotate() {
        KeyRing current = ring();
        AesKey next = withKeyFile(masterKey::beginRotation);
        documents.durably(() -> {
            if (stored().orElseThrow().size() != current.keys().size()) {
                throw new MetastoreException("somebody else has just replaced the job store's key");
            }
            return store(current.extended(), next);
        });
        withKeyFile(() -> {
            masterKey.finishRotation();
            return true;
        });
    }

    private KeyRing ring() {
        List<byte[]> wrapped = stored().orElseGet(() -> {
            AesKey master = withKeyFile(masterKey::obtain);
            return documents.atomically(() -> stored().orElseGet(() -> store(KeyRing.first(), master)));
        });
        return withKeyFile(() -> KeyRing.unwrap(wrapped, masterKey));
    }

    private Optional<List<byte[]>> stored() {
        return documents
                .get(SHELF, KEY)
                .map(ring -> ring.texts("wrapped").stream()
                        .map(Base64.getDecoder()::decode)
                        .toList());
    }

    private List<byte[]> store(KeyRing ring, AesKey master) {
        List<byte[]> wrapped = ring.wrappedBy(master);
        List<String> texts =
                wrapped.stream().map(Base64.getEncoder()::encodeToString).toList();
        documents.put(SHELF, KEY, new Document().setTexts("wrapped", texts));
        return wrapped;
    }

    /** The home's transaction keeps its other processes from writing the key's file at the same time. */
    private <T> T withKeyFile(KeyWork<T> work) {
        return home.transaction(handle -> {
            try {
                return work.run();
            } catch (IOException e) {
                throw new MetastoreException("cannot use the job store's key: " + e, e);
            }
        });
    }

    private interface KeyWork<T> {
        T run() throws IOException;
    }
}

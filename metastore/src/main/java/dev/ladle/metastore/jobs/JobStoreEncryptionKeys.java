package dev.ladle.metastore.jobs;

import dev.ladle.metastore.AesKey;
import dev.ladle.metastore.KeyRing;
import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.TextCipher;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The data keys of a job store outside the metastore. It holds them wrapped by a master key that it never sees. They are
 * read for each use, as another host may have rotated them.
 */
final class JobStoreEncryptionKeys implements TextCipher {
    private static final String KEY = "ring";

    private final TypedKeyValueMap<WrappedKeys> entries;
    private final MasterKey masterKey;
    private final Metastore home;

    JobStoreEncryptionKeys(KeyValueStorage storage, MasterKey masterKey, Metastore home) {
        this.entries = TypedKeyValueMap.serial(storage, "keys", WrappedKeys.class);
        this.masterKey = masterKey;
        this.home = home;
    }

    @Override
    public byte[] encrypt(String text) {
        return ring().encrypt(text);
    }

    @Override
    public String decrypt(byte[] ciphertext) {
        return ring().decrypt(ciphertext);
    }

    /** It keeps the home's transaction throughout, or a second rotation could write over the new key's file. */
    void rotate() {
        withKeyFile(() -> {
            KeyRing current = ring();
            AesKey next = masterKey.beginRotation();
            entries.storage().atomically(() -> {
                if (stored().orElseThrow().size() != current.keys().size()) {
                    throw new MetastoreException("somebody else has just replaced the job store's key");
                }
                return store(current.extended(), next);
            });
            return masterKey.finishRotation(next);
        });
    }

    private KeyRing ring() {
        List<byte[]> wrapped = stored().orElseGet(() -> {
            AesKey master = withKeyFile(masterKey::obtain);
            return entries.storage().atomically(() -> stored().orElseGet(() -> store(KeyRing.first(), master)));
        });
        return withKeyFile(() -> KeyRing.unwrap(wrapped, masterKey));
    }

    private Optional<List<byte[]>> stored() {
        return entries.get(KEY).map(WrappedKeys::wrapped);
    }

    private List<byte[]> store(KeyRing ring, AesKey master) {
        List<byte[]> wrapped = ring.wrappedBy(master);
        entries.put(KEY, new WrappedKeys(wrapped));
        return wrapped;
    }

    /** The home's transaction keeps its other processes from writing the key's file at the same time. */
    private <T> T withKeyFile(KeyWork<T> work) {
        return home.transaction(session -> {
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

    private record WrappedKeys(List<byte[]> wrapped) {}
}

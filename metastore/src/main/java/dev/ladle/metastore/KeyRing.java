package dev.ladle.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The data keys that encrypt values, numbered from 1. An encrypted value is a format byte, the number of its key, and what that
 * key encrypted. A rotation adds a key for all later values, and puts the older ones under the new master key.
 */
public record KeyRing(List<AesKey> keys) {
    private static final byte FORMAT = 1;
    private static final int HEADER = 1 + Integer.BYTES;

    public static KeyRing first() {
        return new KeyRing(List.of(AesKey.random()));
    }

    public static KeyRing unwrap(List<byte[]> wrapped, MasterKey masterKey) throws IOException {
        AesKey master = masterKey.find(key -> key.decrypt(wrapped.get(0)).isPresent());
        return new KeyRing(wrapped.stream()
                .map(key -> new AesKey(master.decrypt(key).orElseThrow(KeyRing::damaged)))
                .toList());
    }

    /** The metastore's own keys. */
    static KeyRing load(SqlSession session, MasterKey masterKey) throws IOException {
        List<byte[]> stored = session.values(byte[].class, "SELECT wrapped FROM data_key ORDER BY id");
        return stored.isEmpty() ? first().storedUnder(masterKey.obtain(), session) : unwrap(stored, masterKey);
    }

    public KeyRing extended() {
        return new KeyRing(
                Stream.concat(keys.stream(), Stream.of(AesKey.random())).toList());
    }

    public List<byte[]> wrappedBy(AesKey master) {
        return keys.stream().map(key -> master.encrypt(key.bytes())).toList();
    }

    /** Makes these the metastore's own keys. */
    KeyRing storedUnder(AesKey master, SqlSession session) {
        session.execute("DELETE FROM data_key");
        List<byte[]> wrapped = wrappedBy(master);
        for (int id = 1; id <= wrapped.size(); id++) {
            session.execute("INSERT INTO data_key VALUES (?, ?)", id, wrapped.get(id - 1));
        }
        return this;
    }

    public byte[] encrypt(String text) {
        byte[] encrypted = keys.get(keys.size() - 1).encrypt(text.getBytes(UTF_8));
        return ByteBuffer.allocate(HEADER + encrypted.length)
                .put(FORMAT)
                .putInt(keys.size())
                .put(encrypted)
                .array();
    }

    boolean opens(byte[] ciphertext) {
        return keyOf(ciphertext) >= 1 && keyOf(ciphertext) <= keys.size();
    }

    public String decrypt(byte[] ciphertext) {
        if (!opens(ciphertext)) {
            throw damaged();
        }
        byte[] plain = keys.get(keyOf(ciphertext) - 1)
                .decrypt(Arrays.copyOfRange(ciphertext, HEADER, ciphertext.length))
                .orElseThrow(KeyRing::damaged);
        return new String(plain, UTF_8);
    }

    private static int keyOf(byte[] ciphertext) {
        return ByteBuffer.wrap(ciphertext).getInt(1);
    }

    private static MetastoreException damaged() {
        return new MetastoreException(
                "an encrypted value in the store is damaged. Bring back a backup: of the metastore, with 'ladle restore'");
    }
}

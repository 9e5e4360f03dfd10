package dev.ladle.metastore;

/** Encrypts text for storage, under a store's own keys. */
public interface TextCipher {
    byte[] encrypt(String text);

    String decrypt(byte[] ciphertext);
}

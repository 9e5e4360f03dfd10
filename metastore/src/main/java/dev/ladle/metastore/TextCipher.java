package dev.ladle.metastore;

/** Encrypts text for storage, under a store's own keys. */
public interface TextCipher {
    byte[] seal(String text);

    String unseal(byte[] sealed);
}

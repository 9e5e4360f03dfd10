package dev.ladle.metastore.jobs;

import dev.ladle.metastore.Metastore;
import java.util.Base64;
import java.util.function.Function;

/** Encrypts the text of a document's field. */
record FieldEncryptor(Function<String, byte[]> encrypt, Function<byte[], String> decrypt) {
    static FieldEncryptor of(Metastore metastore) {
        return new FieldEncryptor(metastore::seal, metastore::unseal);
    }

    String seal(String text) {
        return Base64.getEncoder().encodeToString(encrypt.apply(text));
    }

    String unseal(String sealed) {
        return decrypt.apply(Base64.getDecoder().decode(sealed));
    }
}

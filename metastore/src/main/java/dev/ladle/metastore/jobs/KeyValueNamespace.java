package dev.ladle.metastore.jobs;

/**
 * A named set of entries.
 *
 * @param serial whether rows could be lost or repeated through a stale read or a lost write. No setting may then weaken
 *     the storage's consistency
 */
public record KeyValueNamespace(String name, boolean serial) {
    /** The namespace for one owner's entries of this kind. */
    public KeyValueNamespace of(String owner) {
        return new KeyValueNamespace(name + "/" + owner, serial);
    }
}

package dev.ladle.transfer.storage;

import dev.ladle.transfer.error.TransferException;
import java.util.Locale;
import java.util.Set;

/** The schemes under which Hadoop's connectors present an object store, where a rename copies and then deletes. */
final class ObjectStoreSchemes {
    private static final Set<String> SCHEMES = Set.of(
            "s3", "s3a", "s3n", "gs", "wasb", "wasbs", "oss", "obs", "cos", "cosn", "bos", "tos", "oci", "swift",
            "swift2d");

    /** Azure's second connector, which renames atomically if the account has a hierarchical namespace. */
    private static final Set<String> AZURE_DATA_LAKE = Set.of("abfs", "abfss");

    private ObjectStoreSchemes() {}

    static boolean holds(Location location) {
        return SCHEMES.contains(scheme(location));
    }

    static boolean dependsOnNamespace(Location location) {
        return AZURE_DATA_LAKE.contains(scheme(location));
    }

    static TransferException refusal(Location destination) {
        return new TransferException("Ladle cannot import into " + destination + ": on " + scheme(destination)
                + (dependsOnNamespace(destination) ? " without a hierarchical namespace" : "")
                + " a rename is not atomic, so a failure could leave a part of the data. Import into HDFS or a local"
                + " directory, and copy the files from there.");
    }

    private static String scheme(Location location) {
        return location.text().substring(0, location.text().indexOf(':')).toLowerCase(Locale.ROOT);
    }
}

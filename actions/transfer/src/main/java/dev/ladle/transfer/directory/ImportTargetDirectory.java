package dev.ladle.transfer.directory;

import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where an import's files go.
 *
 * @param mergeKeys the key's columns, for {@link Mode#MERGE}
 * @param basename {@code mapreduce.output.basename}
 */
public record ImportTargetDirectory(Location directory, Mode mode, List<String> mergeKeys, String basename) {
    public static final String DEFAULT_BASENAME = "part";

    public ImportTargetDirectory {
        mergeKeys = List.copyOf(mergeKeys);
        if (directory.equals(directory.parent()) && mode != Mode.APPEND) {
            throw new TransferException(
                    directory + " is the root of its file system. Import into a directory below it.");
        }
        if (basename.contains("/") || directory.child(basename).hidden()) {
            throw new TransferException("mapreduce.output.basename is '" + basename
                    + "', under which readers would not find the files. It may not hold '/' or start with '_' or '.'.");
        }
    }

    public static ImportTargetDirectory of(Location directory, Mode mode) {
        return new ImportTargetDirectory(directory, mode, List.of(), DEFAULT_BASENAME);
    }

    public static String basename(Settings settings) {
        return settings.text("mapreduce.output.basename").orElse(DEFAULT_BASENAME);
    }

    /** Resolves links, so that leases and commits use one name for a directory. A link that is to be replaced is kept. */
    ImportTargetDirectory canonical(Storage storage) throws IOException {
        Location real = mode == Mode.REPLACE
                ? storage.canonical(directory.parent()).child(directory.name())
                : storage.canonical(directory);
        return new ImportTargetDirectory(real, mode, mergeKeys, basename);
    }

    Destination.Traits traits() {
        return new Destination.Traits(
                directory.text(),
                Optional.empty(),
                Optional.of(mergeKeys).filter(any -> mode == Mode.MERGE),
                Set.of(Destination.Capability.ATOMIC));
    }

    /** What happens to a directory that already exists. */
    public enum Mode {
        /** The import fails. */
        CREATE,
        APPEND,
        /** It is swapped for the new one once that is complete. */
        REPLACE,
        /** New rows replace those with the same key. */
        MERGE
    }
}

package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.session.HiveException;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.PartitionName;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The changes to Hive's metadata that make a commit's files visible. They are stored with the commit, so that any later
 * run can apply them.
 *
 * @param location the table's, when the files were written
 * @param selection a digest of what the import read, and into which partition
 * @param properties those of the table that the import changes, if any
 * @param columns the table's, when the files were written. The first release did not record them
 */
record PartitionRegistration(
        int version,
        HiveTableName table,
        String location,
        List<PartitionName> partitions,
        String selection,
        Optional<Map<String, String>> properties,
        Optional<List<String>> columns) {
    static final int VERSION = 1;

    static PartitionRegistration read(String json) {
        return Json.readStored(json, PartitionRegistration.class, VERSION, "A commit's entry for Hive");
    }

    /** Can be repeated from any point. Returns why Hive will never show the files, if that is so. */
    Optional<String> applyTo(HiveCatalog catalog, Storage storage) {
        try {
            if (!catalog.describe(table).map(HiveTableDescription::location).equals(Optional.of(location))) {
                return Optional.of(
                        "the Hive table " + table + " has been dropped or moved since its files were written");
            }
            properties.ifPresent(changed -> catalog.setProperties(table, changed));
            if (columns.isPresent()) {
                new ColumnListFile(storage, new Location(location)).write(columns.get());
            }
            Set<PartitionName> existing = catalog.existing(table, partitions);
            existing.forEach(partition -> catalog.distrustStatistics(table, partition));
            List<PartitionName> added = partitions.stream()
                    .filter(partition -> !existing.contains(partition))
                    .toList();
            catalog.add(table, added);
            Set<PartitionName> known = catalog.existing(table, added);
            return added.stream()
                    .filter(partition -> !known.contains(partition))
                    .findFirst()
                    .map(lost -> "Hive does not list the partition " + lost.directory() + " of " + table
                            + ", though it was added");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (HiveException e) {
            throw new LadleException(
                    "The new files of " + table + " are in place, but Hive could not be told: " + e.getMessage()
                            + ". The next import into the table finishes this commit first",
                    e);
        }
    }
}

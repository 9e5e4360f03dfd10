package dev.ladle.transfer.directory;

import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the tasks wrote, under the names that it gets and ready to be published.
 *
 * @param retired the files that these replace
 * @param entry what a {@link CatalogTable}'s catalog is to be told
 */
record StagedFiles(
        PublishPlan.Style style,
        List<PublishPlan.DataFile> files,
        List<String> retired,
        Optional<String> entry,
        int nextPart) {
    /** Numbers the parts on from those that are there, or merges them with those. */
    static StagedFiles inDirectory(
            ImportPlan plan, DirectoryState landing, Parts parts, Delivery delivery, String extension)
            throws IOException {
        String basename = plan.destination().basename();
        PublishPlan.Style style = landing.style();
        List<PublishPlan.DataFile> files = new ArrayList<>();
        int number = landing.nextPart();
        if (plan.incremental().isPresent() && delivery.rows() == 0) {
            style = landing.merges() ? PublishPlan.Style.ADD : style;
            // A step that follows, such as Hive's LOAD DATA, fails on a directory that holds no file.
            if (landing.files().size() <= landing.retired().size()) {
                files.addAll(parts.collect(parts.empty(), name(basename, 'm', number++, extension)));
            }
        } else if (landing.merges()) {
            PartWork.Result merged = parts.merge(landing.files(), delivery.parts());
            files.addAll(parts.collect(merged, name(basename, 'r', 0, extension)));
        } else {
            for (PartWork.Result part : delivery.parts()) {
                files.addAll(parts.collect(part, name(basename, 'm', number++, extension)));
            }
        }
        return new StagedFiles(style, files, landing.retired(), Optional.empty(), number);
    }

    /** Puts the files where the table wants them. */
    static StagedFiles inTable(
            CatalogTable table, String commit, DirectoryState landing, Parts parts, Delivery delivery)
            throws IOException {
        CatalogTable.Filing filing = table.file(
                delivery.parts().stream()
                        .map(part -> part.directory().child(PartWork.DATA))
                        .toList(),
                commit);
        List<PublishPlan.DataFile> files = new ArrayList<>();
        for (Map.Entry<String, Storage.Entry> file : filing.files().entrySet()) {
            files.add(parts.move(file.getValue(), file.getKey()));
        }
        List<String> retired = Stream.concat(landing.retired().stream(), filing.retired().stream())
                .distinct()
                .toList();
        return new StagedFiles(landing.style(), files, retired, Optional.of(filing.entry()), landing.nextPart());
    }

    private static String name(String basename, char phase, int number, String extension) {
        return String.format(Locale.ROOT, "%s-%c-%05d%s", basename, phase, number, extension);
    }
}

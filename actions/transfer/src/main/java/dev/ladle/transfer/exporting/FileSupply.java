package dev.ladle.transfer.exporting;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Formats;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.InputFiles;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Records in files.
 *
 * @param files as the planner found them, so that a machine which sees other files at that path fails
 */
record FileSupply(Location directory, FormatOptions format, List<InputFile> files) implements Supply {
    @Override
    public Supply pinned(Site site) throws IOException {
        return new FileSupply(directory, format, InputFiles.find(site.storage(), directory));
    }

    @Override
    public RowReader open(Schema columns, Site site, Consumer<String> notices) {
        return new Formats(site.storage(), site.classLoader()).reader(files, new Layout(columns, format), notices);
    }
}

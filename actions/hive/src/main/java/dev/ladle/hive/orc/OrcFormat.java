package dev.ladle.hive.orc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.function.Consumer;

/** ORC files as input. Only an import into a Hive table writes them. */
public final class OrcFormat implements FileFormat {
    @Override
    public String name() {
        return "orc";
    }

    @Override
    public String extension(FormatOptions options) {
        throw onlyRead();
    }

    /** Text may well start with ORC. In an ORC file small numbers follow, which are neither text nor a usual delimiter. */
    @Override
    public boolean recognises(byte[] head) {
        String start = new String(head, ISO_8859_1);
        return start.startsWith("ORC") && start.chars().anyMatch(c -> c < 0x1b && "\1\2\3\t\n\r".indexOf(c) < 0);
    }

    @Override
    public boolean namesColumns() {
        return true;
    }

    @Override
    public RowWriter writer(Storage storage, Location file, Layout layout) {
        throw onlyRead();
    }

    @Override
    public RowReader reader(Storage storage, InputFile file, Layout target, Consumer<String> notices)
            throws IOException {
        return OrcFileInput.reader(storage, file, target, notices);
    }

    @Override
    public FormatOptions continuing(Storage storage, InputFile existing, Layout wanted) {
        throw onlyRead();
    }

    private static TransferException onlyRead() {
        return new TransferException(
                "Ladle writes ORC only into Hive tables, with --hcatalog-table or --hive-import. It does not import or"
                        + " merge into a directory of ORC files.");
    }
}

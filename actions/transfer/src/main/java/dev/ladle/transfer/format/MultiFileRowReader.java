package dev.ladle.transfer.format;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of several files, with one file open at a time. */
public final class MultiFileRowReader implements RowReader {
    private final Iterator<InputFile> files;
    private final Opener opener;
    private @Nullable RowReader current;
    private String lastPlace = "the start of the input";

    public MultiFileRowReader(List<InputFile> files, Opener opener) {
        this.files = files.iterator();
        this.opener = opener;
    }

    @Override
    public boolean next(Row row) throws IOException {
        while (current == null || !current.next(row)) {
            close();
            if (!files.hasNext()) {
                return false;
            }
            current = opener.open(files.next());
        }
        return true;
    }

    @Override
    public String place() {
        return current == null ? lastPlace : current.place();
    }

    @Override
    public void close() throws IOException {
        RowReader open = current;
        if (open != null) {
            lastPlace = open.place();
            current = null;
            open.close();
        }
    }

    /** Opens a file when its turn comes. */
    public interface Opener {
        RowReader open(InputFile file) throws IOException;
    }
}

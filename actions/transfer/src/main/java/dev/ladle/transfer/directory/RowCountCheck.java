package dev.ladle.transfer.directory;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.ChainedReader;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts the rows that are read from each recorded batch, which finds changes that have kept the files' lengths. */
final class RowCountCheck implements ChainedReader.Opener {
    private final Map<Location, Count> counts = new HashMap<>();
    private final ChainedReader.Opener opener;

    RowCountCheck(List<RecordedInput.Batch> batches, ChainedReader.Opener opener) {
        this.opener = opener;
        for (RecordedInput.Batch batch : batches) {
            Count count = new Count(batch);
            batch.files().forEach(file -> counts.put(file, count));
        }
    }

    @Override
    public RowReader open(InputFile file) throws IOException {
        RowReader reader = opener.open(file);
        Count count = counts.remove(file.location());
        return count == null ? reader : new CountingReader(reader, file.location(), count);
    }

    private static final class Count {
        private final long recorded;
        private final Set<Location> unread;
        private long rows;

        Count(RecordedInput.Batch batch) {
            recorded = batch.rows();
            unread = new HashSet<>(batch.files());
        }

        void finish(Location file) {
            if (unread.remove(file) && unread.isEmpty() && rows != recorded) {
                throw new TransferException("The last import into " + file.parent() + " wrote " + recorded
                        + " rows, but its files hold " + rows + " records. Either they have been changed, or values"
                        + " contain the line delimiter and were imported without --escaped-by or --enclosed-by."
                        + " Import them again. To read them as they are, give -D " + InputChecks.FILES + "=false.");
            }
        }
    }

    private record CountingReader(RowReader reader, Location file, Count count) implements RowReader {
        @Override
        public boolean next(Row row) throws IOException {
            if (!reader.next(row)) {
                count.finish(file);
                return false;
            }
            count.rows++;
            return true;
        }

        @Override
        public String place() {
            return reader.place();
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}

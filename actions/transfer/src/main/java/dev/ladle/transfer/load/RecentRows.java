package dev.ladle.transfer.load;

import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Remembers the last rows of an input that has no fixed order, so that those of a refused batch can be sent one by one. */
final class RecentRows implements Split {
    /** The largest batch whose rows are all remembered. */
    static final int BATCH_SIZE = 1000;

    private static final long MOST_BYTES = 16 << 20;

    private final Split input;
    private final Deque<Entry> recent = new ArrayDeque<>();
    private long bytes;

    private record Entry(Row row, String place) {}

    RecentRows(Split input) {
        this.input = input;
    }

    @Override
    public RowReader open(Schema columns, TransferContext context) throws IOException {
        RowReader reader = input.open(columns, context);
        return new RowReader() {
            @Override
            public boolean next(Row row) throws IOException {
                boolean more = reader.next(row);
                if (more && !row.holdsLargeValues()) {
                    remember(new Entry(row.copyOfValues(), place()));
                }
                return more;
            }

            @Override
            public String place() {
                return reader.place();
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    /** The rows that were read last. It can be read once. */
    Split remembered() {
        return (columns, context) -> new RowReader() {
            private String place = "";

            @Override
            public boolean next(Row row) {
                row.clear();
                Entry next = recent.poll();
                if (next != null) {
                    row.addAllFrom(next.row());
                    place = next.place();
                }
                return next != null;
            }

            @Override
            public String place() {
                return place;
            }

            @Override
            public void close() {}
        };
    }

    /** A loader may read a batch ahead of the one that is refused. */
    private void remember(Entry entry) {
        recent.add(entry);
        bytes += entry.row().bytes().length;
        while (recent.size() > 2 * BATCH_SIZE || bytes > MOST_BYTES) {
            bytes -= recent.remove().row().bytes().length;
        }
    }
}

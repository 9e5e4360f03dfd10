package dev.ladle.transfer.merge;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;

/** Copies by reading and writing whole rows, which works for any format, for added columns and for large objects. */
final class DecodingCopier implements RecordCopier {
    private final FormatRegistry formats;
    private final CopyPlan plan;
    private final RowWriter writer;
    private final Row whole;

    DecodingCopier(FormatRegistry formats, CopyPlan plan) throws IOException {
        this.formats = formats;
        this.plan = plan;
        whole = new Row(plan.layout().schema().columns().size());
        writer = formats.writer(plan.output(), plan.layout());
    }

    @Override
    public Source open(InputFile file) throws IOException {
        RowReader rows = formats.reader(file, plan.layout(), addedColumn -> {});
        return new Source(new Keys(rows), () -> {
            try {
                writer.write(whole);
            } catch (ValueException e) {
                throw e.at(rows.place());
            }
        });
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private final class Keys implements RowReader {
        private final RowReader rows;

        Keys(RowReader rows) {
            this.rows = rows;
        }

        @Override
        public boolean next(Row key) throws IOException {
            key.clear();
            if (!rows.next(whole)) {
                return false;
            }
            for (int column : plan.key()) {
                key.addFrom(whole, column);
            }
            return true;
        }

        @Override
        public String place() {
            return rows.place();
        }

        @Override
        public void close() throws IOException {
            rows.close();
        }
    }
}

package dev.ladle.transfer.pipeline;

import dev.ladle.engine.task.Monitor;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowTooLargeException;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.work.PortableTask;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.Optional;

/** Moves the rows of one split to a writer. */
record SplitCopyTask(Split split, Schema table, WriterFactory writers) implements PortableTask<SplitCopyTask.Result> {
    private static final int ROWS_PER_REPORT = 4096;

    @Override
    public Result run(TransferContext context) throws IOException {
        return copy(split.open(table, context), context);
    }

    /** Closes the reader. */
    Result copy(RowReader reader, TransferContext context) throws IOException {
        WriterFactory.Output output;
        long rows;
        try (reader) {
            output = writers.open(table, context);
            try (RowWriter writer = output.writer()) {
                rows = move(reader, writer, context.monitor());
            }
        }
        return new Result(
                new WriterFactory.Fragment(split.table(), output.fragment().get(), rows), reportOf(reader));
    }

    static Optional<String> reportOf(RowReader closed) {
        return closed instanceof Split.ReportingReader reporting ? Optional.of(reporting.report()) : Optional.empty();
    }

    private long move(RowReader reader, RowWriter writer, Monitor monitor) throws IOException {
        int columns = table.columns().size();
        Row row = writer.takesLargeValues() ? Row.streaming(columns) : new Row(columns);
        long rows = 0;
        try {
            while (reader.next(row)) {
                writer.write(row);
                if (++rows % ROWS_PER_REPORT == 0) {
                    monitor.rows(ROWS_PER_REPORT);
                }
            }
        } catch (ValueException e) {
            throw e.at(reader.place());
        } catch (OutOfMemoryError e) {
            throw new RowTooLargeException(reader.place());
        }
        monitor.rows(rows % ROWS_PER_REPORT);
        return rows;
    }

    record Result(WriterFactory.Fragment fragment, Optional<String> report) {}
}

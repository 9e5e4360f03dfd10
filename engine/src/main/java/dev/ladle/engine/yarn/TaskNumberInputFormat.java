package dev.ladle.engine.yarn;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Gives each mapper one record: the number of its task. It is public for MapReduce's sake. */
public final class TaskNumberInputFormat extends InputFormat<IntWritable, NullWritable> {
    static final String COUNT = "ladle.yarn.job.tasks";

    /** A split reads no file. Its start is the number of its task. */
    private static final Path NO_FILE = new Path("file:///");

    @Override
    public List<InputSplit> getSplits(JobContext job) {
        return IntStream.range(0, job.getConfiguration().getInt(COUNT, 0))
                .<InputSplit>mapToObj(number -> new FileSplit(NO_FILE, number, 0, new String[0]))
                .toList();
    }

    @Override
    public RecordReader<IntWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext attempt) {
        return new OneRecord(new IntWritable((int) ((FileSplit) split).getStart()));
    }

    private static final class OneRecord extends RecordReader<IntWritable, NullWritable> {
        private final IntWritable number;
        private int calls;

        OneRecord(IntWritable number) {
            this.number = number;
        }

        @Override
        public void initialize(InputSplit split, TaskAttemptContext attempt) {}

        @Override
        public boolean nextKeyValue() {
            calls++;
            return calls == 1;
        }

        @Override
        public IntWritable getCurrentKey() {
            return number;
        }

        @Override
        public NullWritable getCurrentValue() {
            return NullWritable.get();
        }

        @Override
        public float getProgress() {
            return calls > 1 ? 1 : 0;
        }

        @Override
        public void close() {}
    }
}

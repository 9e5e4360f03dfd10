package dev.ladle.engine.yarn;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives each mapper one record: the number of its task. It is public for MapReduce's sake. */
public final class TaskNumberInputFormat extends InputFormat<IntWritable, NullWritable> {
    private static final String COUNT = "ladle.yarn.job.tasks";

    static void setCount(Configuration configuration, int tasks) {
        configuration.setInt(COUNT, tasks);
    }

    @Override
    public List<InputSplit> getSplits(JobContext job) {
        return IntStream.range(0, job.getConfiguration().getInt(COUNT, 0))
                .<InputSplit>mapToObj(Split::new)
                .toList();
    }

    @Override
    public RecordReader<IntWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext attempt) {
        return new OneRecord(((Split) split).number);
    }

    /** One task, which may run on any node. */
    public static final class Split extends InputSplit implements Writable {
        private final IntWritable number;

        public Split() {
            this(0);
        }

        Split(int number) {
            this.number = new IntWritable(number);
        }

        @Override
        public long getLength() {
            return 0;
        }

        @Override
        public String[] getLocations() {
            return new String[0];
        }

        @Override
        public void write(DataOutput out) throws IOException {
            number.write(out);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            number.readFields(in);
        }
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

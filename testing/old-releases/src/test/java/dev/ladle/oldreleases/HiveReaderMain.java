package dev.ladle.oldreleases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcSerde;
import org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat;
import org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe;
import org.apache.hadoop.hive.ql.io.parquet.vector.VectorizedParquetRecordReader;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hive.com.esotericsoftware.kryo.Kryo;
import org.apache.hive.com.esotericsoftware.kryo.io.Output;

/**
 * Reads files as a query does, through the input formats and SerDes of whichever Hive is on its class path. It takes
 * three arguments for each file: the reader's name, the file, and the table's types joined by colons. The rows go to a
 * file beside it, whose extension is the reader's name.
 */
public final class HiveReaderMain {
    private final JobConf job = new JobConf();
    private final Properties table = new Properties();
    private final List<Integer> columns;
    private final FileSplit split;

    private HiveReaderMain(java.nio.file.Path file, String types) throws Exception {
        columns = IntStream.range(
                        0, TypeInfoUtils.getTypeInfosFromTypeString(types).size())
                .boxed()
                .toList();
        table.setProperty("columns", columns.stream().map(i -> "c" + i).collect(joining(",")));
        table.setProperty("columns.types", types);
        table.stringPropertyNames().forEach(name -> job.set(name, table.getProperty(name)));
        ColumnProjectionUtils.appendReadColumns(job, columns);
        split = new FileSplit(new Path(file.toUri()), 0, Files.size(file), new String[0]);
    }

    public static void main(String[] args) throws Exception {
        // Hive 3.1 cannot make its own serializer of plans on Java 17. It borrows one even for a plan that is in
        // memory.
        SerializationUtilities.releaseKryo(new Kryo());
        for (int i = 0; i < args.length; i += 3) {
            HiveReaderMain hive = new HiveReaderMain(java.nio.file.Path.of(args[i + 1]), args[i + 2]);
            Files.write(java.nio.file.Path.of(args[i + 1] + "." + args[i]), hive.read(args[i]));
        }
    }

    private List<String> read(String reader) throws Exception {
        return switch (reader) {
            case "orc" -> rows(new OrcInputFormat().getRecordReader(split, job, Reporter.NULL), new OrcSerde());
            case "orc-filtered" -> {
                pushDownThatNoColumnIsNull();
                yield read("orc");
            }
            case "parquet" ->
                rows(new MapredParquetInputFormat().getRecordReader(split, job, Reporter.NULL), new ParquetHiveSerDe());
            case "vectorized" -> batches();
            default -> throw new IllegalArgumentException(reader);
        };
    }

    private <V extends Writable> List<String> rows(RecordReader<NullWritable, V> reader, Deserializer serde)
            throws Exception {
        StructObjectInspector inspector = inspector(serde);
        List<String> lines = new ArrayList<>();
        V value = reader.createValue();
        while (reader.next(NullWritable.get(), value)) {
            lines.add(line(serde.deserialize(value), inspector));
        }
        return lines;
    }

    /** The reader skips groups of rows by their statistics. Any group that has a value in each column must be read. */
    private void pushDownThatNoColumnIsNull() {
        SearchArgument.Builder condition = SearchArgumentFactory.newBuilder().startAnd();
        for (int column : columns) {
            condition.startNot().isNull("c" + column, PredicateLeaf.Type.STRING).end();
        }
        Output serialized = new Output(4096, -1);
        new Kryo().writeObject(serialized, condition.end().build());
        job.set("sarg.pushdown", Base64.getEncoder().encodeToString(serialized.toBytes()));
        job.set(ColumnProjectionUtils.READ_COLUMN_NAMES_CONF_STR, table.getProperty("columns"));
    }

    /** Parquet has a second reader, which queries use by default from Hive 3 on. */
    private List<String> batches() throws Exception {
        StructObjectInspector inspector = (StructObjectInspector) ObjectInspectorUtils.getStandardObjectInspector(
                inspector(new ParquetHiveSerDe()), ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE);
        VectorizedRowBatchCtx context = new VectorizedRowBatchCtx();
        context.init(inspector, new String[0]);
        MapWork work = new MapWork();
        work.setVectorMode(true);
        work.setVectorizedRowBatchCtx(context);
        job.set("hive.exec.plan", split.getPath() + ".plan");
        Utilities.setBaseWork(job, Utilities.MAP_PLAN_NAME, work);
        VectorExtractRow extractor = new VectorExtractRow();
        extractor.init(inspector, columns);

        VectorizedParquetRecordReader reader = new VectorizedParquetRecordReader((InputSplit) split, job);
        VectorizedRowBatch batch = reader.createValue();
        List<String> lines = new ArrayList<>();
        while (reader.next(NullWritable.get(), batch)) {
            for (int i = 0; i < batch.size; i++) {
                Object[] row = new Object[columns.size()];
                extractor.extractRow(batch, i, row);
                lines.add(line(row, inspector));
            }
        }
        return lines;
    }

    private StructObjectInspector inspector(Deserializer serde) throws Exception {
        serde.initialize(job, table);
        return (StructObjectInspector) serde.getObjectInspector();
    }

    private static String line(Object row, StructObjectInspector inspector) {
        StringJoiner line = new StringJoiner("|");
        for (StructField field : inspector.getAllStructFieldRefs()) {
            Object value = ((PrimitiveObjectInspector) field.getFieldObjectInspector())
                    .getPrimitiveJavaObject(inspector.getStructFieldData(row, field));
            line.add(value instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(value));
        }
        return line.toString();
    }
}

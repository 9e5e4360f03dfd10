package dev.ladle.hive.encode;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/**
 * Writes ORC's statistics so that Hive before version 4 understands them. For a text of more than 1,024 bytes, ORC gives
 * a bound in place of the minimum or maximum. Those readers take a missing minimum to mean that all values are NULL, and
 * skip the rows. This gives them the bound as the minimum or maximum, which serves as well for skipping.
 */
final class OldReadersOrcWriter extends PhysicalFsWriter {
    OldReadersOrcWriter(FSDataOutputStream out, OrcFile.WriterOptions options) throws IOException {
        super(out, options, new WriterEncryptionVariant[0]);
    }

    @Override
    public void writeIndex(StreamName name, OrcProto.RowIndex.Builder index) throws IOException {
        index.getEntryBuilderList().forEach(entry -> copyBounds(entry.getStatisticsBuilder()));
        super.writeIndex(name, index);
    }

    @Override
    public void writeStatistics(StreamName name, OrcProto.ColumnStatistics.Builder statistics) {
        copyBounds(statistics);
        super.writeStatistics(name, statistics);
    }

    private static void copyBounds(OrcProto.ColumnStatistics.Builder statistics) {
        if (statistics.hasStringStatistics()) {
            OrcProto.StringStatistics.Builder texts = statistics.getStringStatisticsBuilder();
            if (texts.hasLowerBound()) {
                texts.setMinimumBytes(texts.getLowerBoundBytes());
            }
            if (texts.hasUpperBound()) {
                texts.setMaximumBytes(texts.getUpperBoundBytes());
            }
        }
    }
}

package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.codegen.RecordClassJar;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.SourceSnapshotSession;
import java.io.IOException;
import java.nio.file.Path;

/** {@code codegen}. */
record CodegenTool(ToolInvocation call) {
    void run() throws IOException {
        SqoopCommand command = call.command();
        Schema schema;
        try (SourceSnapshotSession source =
                SourceSnapshotSession.open(call.connection(), TableFlags.source(command), call.transferContext())) {
            schema = source.schema();
        }
        Path sources = call.localFiles().forWriting(command.text(Flag.OUTDIR).orElse("."));
        RecordClassJar generated = RecordClassJar.generate(
                new Layout(schema, FormatOptionsResolver.output(call)),
                FormatFlags.inputDialect(command, TextDialect.defaults()),
                sources,
                command.text(Flag.BINDIR).map(call.localFiles()::forWriting).orElse(sources));
        call.console().println("Wrote " + generated.source());
        call.console().println("Wrote " + generated.jar());
    }
}

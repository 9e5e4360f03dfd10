package dev.ladle.app.sqoop;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.connector.Flag;
import dev.ladle.sqoop.Sqoop;
import dev.ladle.sqoop.tools.CompactTool;
import dev.ladle.transfer.pipeline.Compactor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compact",
        description = "Join the small files of a directory, and of each one below it. Cursors and reruns stay intact.",
        footer = {
            "  ladle compact orders",
            "  ladle compact hdfs:///data/orders --target-file-size 256m",
            "  ladle compact ./orders --dry-run --json"
        })
public final class CompactCommand extends Subcommand implements Runnable {
    @Parameters(
            paramLabel = "DIRECTORY-OR-JOB",
            description = "A saved job, a name that 'ladle cursors' prints, or else a directory.")
    private String place = "";

    @Option(
            names = "--target-file-size",
            paramLabel = "SIZE",
            description = "Join files to this size, such as 64m or 1g. Those of half that size stay (default: 128m).")
    private @Nullable String targetSize;

    @Option(names = "--dry-run", description = "Only say what would be joined.")
    private boolean dryRun;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A setting for Ladle or Hadoop.")
    private List<String> settings = List.of();

    @Override
    public void run() {
        List<Compactor.Result> results = invocation().command("compact", workplace -> {
            List<String> arguments = new ArrayList<>();
            settings.forEach(setting -> arguments.addAll(List.of("-D", setting)));
            arguments.add(
                    (CompactTool.isJobOrCursor(place, workplace) ? Flag.JOB_NAME : Flag.TARGET_DIR) + "=" + place);
            if (targetSize != null) {
                arguments.add(Flag.TARGET_FILE_SIZE + "=" + targetSize);
            }
            if (dryRun) {
                arguments.add(Flag.DRY_RUN.toString());
            }
            return new Sqoop(workplace, new SqoopLauncher.Terminal(invocation())).compact(arguments);
        });
        print(toJson(results), () -> CompactTool.describe(results, dryRun).forEach(this::println));
    }

    private ObjectNode toJson(List<Compactor.Result> results) {
        ObjectNode all = JsonNodeFactory.instance.objectNode().put("dryRun", dryRun);
        ArrayNode directories = all.putArray("directories");
        for (Compactor.Result result : results) {
            ArrayNode left = directories
                    .addObject()
                    .put("directory", result.place())
                    .put("filesBefore", result.files())
                    .put("filesAfter", result.files() - result.joined() + result.written())
                    .put("joinedFiles", result.joined())
                    .put("joinedRows", result.rows())
                    .putArray("left");
            result.left()
                    .forEach(files -> files.names()
                            .forEach(left.addObject()
                                    .put("reason", files.reason())
                                    .putArray("names")::add));
        }
        return all;
    }
}

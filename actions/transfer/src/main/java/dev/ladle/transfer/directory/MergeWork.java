package dev.ladle.transfer.directory;

import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.merge.FileMerger;
import dev.ladle.transfer.merge.MergePlan;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Work;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** Merges old and new files into a directory that is this attempt's alone. */
public final class MergeWork implements Work {
    @Override
    public String run(String input, TransferContext context) throws IOException {
        Input merge = Json.read(input, Input.class);
        Location directory = merge.attempts().child(UUID.randomUUID().toString());
        long rows = FileMerger.run(
                new MergePlan(
                        merge.older(), merge.newer(), merge.keys(), directory.child(PartWork.DATA), merge.layout()),
                context);
        return Json.write(new PartWork.Result(directory, rows, rows));
    }

    record Input(List<InputFile> older, List<InputFile> newer, List<String> keys, Layout layout, Location attempts) {}
}

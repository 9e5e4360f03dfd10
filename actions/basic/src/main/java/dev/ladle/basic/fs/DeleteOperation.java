package dev.ladle.basic.fs;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Trash;

/** Deletes all that a path or glob matches, which may be nothing. */
record DeleteOperation(String pattern, boolean skipTrash) implements FsOperation {
    @Override
    public void run(FileSystems files) throws IOException {
        if (skipTrash) {
            files.delete(pattern);
            return;
        }
        for (FileStatus match : files.matchesToDelete(pattern)) {
            if (!Trash.moveToAppropriateTrash(files.of(match.getPath()), match.getPath(), files.hadoop())) {
                throw new ActionException(
                        "FS005",
                        "cannot move " + ScopedFiles.shown(match.getPath()) + " to the trash, so it stays. The trash is"
                                + " off while fs.trash.interval is 0");
            }
        }
    }

    @Override
    public String describe() {
        return "delete " + pattern + (skipTrash ? "" : " (to the trash)");
    }
}

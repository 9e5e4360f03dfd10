package dev.ladle.basic.fs;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Sets an attribute on all that a path or glob matches. */
record ChangeAttribute(String pattern, FsAttribute attribute, Reach reach) implements FsOperation {
    /** How far below a matched directory a change goes. */
    enum Reach {
        ITSELF,
        ENTRIES,
        TREE
    }

    @Override
    public void run(FileSystems files) throws IOException {
        List<FileStatus> matches = files.matchesToChange(pattern);
        if (matches.isEmpty()) {
            throw new ActionException("FS009", ScopedFiles.shown(files.resolve(pattern)) + " does not exist");
        }
        for (FileStatus match : matches) {
            change(files.of(match.getPath()), match, reach);
        }
    }

    /** Entries come first, because a directory's new permissions may shut their owner out. */
    private void change(FileSystem system, FileStatus status, Reach depth) throws IOException {
        if (status.isDirectory() && depth != Reach.ITSELF) {
            for (FileStatus entry : system.listStatus(status.getPath())) {
                if (!isLocalLink(entry)) {
                    change(system, entry, depth == Reach.TREE ? Reach.TREE : Reach.ITSELF);
                }
            }
        }
        attribute.setter().set(system, status.getPath());
    }

    /** Following one would change files outside the tree. */
    private static boolean isLocalLink(FileStatus entry) {
        return ScopedFiles.isLocal(entry.getPath()) && Files.isSymbolicLink(ScopedFiles.toLocal(entry.getPath()));
    }

    @Override
    public String describe() {
        return attribute.shown() + " " + pattern + (reach == Reach.TREE ? " and all below" : "");
    }
}

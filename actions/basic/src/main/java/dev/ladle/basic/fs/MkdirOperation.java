package dev.ladle.basic.fs;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Makes a directory and its parents, unless it is there. */
record MkdirOperation(String path) implements FsOperation {
    @Override
    public void run(FileSystems files) throws IOException {
        Path directory = files.resolve(path);
        if (!files.of(directory).mkdirs(directory)) {
            throw new ActionException("FS004", "cannot make the directory " + ScopedFiles.shown(directory));
        }
    }

    @Override
    public Optional<String> creates() {
        return Optional.of(path);
    }

    @Override
    public String describe() {
        return "mkdir " + path;
    }
}

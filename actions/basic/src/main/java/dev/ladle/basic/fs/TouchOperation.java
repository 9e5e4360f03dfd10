package dev.ladle.basic.fs;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Makes an empty file, or renews the time of one. It never empties a file. */
record TouchOperation(String path) implements FsOperation {
    @Override
    public void run(FileSystems files) throws IOException {
        Path file = files.resolve(path);
        FileSystem system = files.of(file);
        if (system.exists(file)) {
            FileStatus existing = system.getFileStatus(file);
            if (existing.isDirectory() || existing.getLen() > 0) {
                throw new LadleException(ScopedFiles.shown(file) + " exists and is not an empty file");
            }
        }
        system.create(file).close();
    }

    @Override
    public Optional<String> creates() {
        return Optional.of(path);
    }

    @Override
    public String describe() {
        return "touchz " + path;
    }
}

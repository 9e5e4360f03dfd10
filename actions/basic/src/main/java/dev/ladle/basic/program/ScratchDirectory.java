package dev.ladle.basic.program;

import dev.ladle.engine.run.RunFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private directory for the files that Ladle and a program exchange. It is gone when the program has ended. */
record ScratchDirectory(Path path) implements AutoCloseable {
    static ScratchDirectory in(Path workingDirectory) throws IOException {
        return new ScratchDirectory(Files.createTempDirectory(workingDirectory, ".ladle-"));
    }

    @Override
    public void close() {
        RunFiles.deleteTree(path);
    }
}

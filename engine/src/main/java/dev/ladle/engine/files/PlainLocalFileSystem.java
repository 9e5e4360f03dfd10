package dev.ladle.engine.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's view of local disk, without checksum files and without starting {@code chmod} for each new file. */
final class PlainLocalFileSystem extends RawLocalFileSystem {
    static FileSystem open() {
        PlainLocalFileSystem disk = new PlainLocalFileSystem();
        try {
            disk.initialize(disk.getUri(), new Configuration(false));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return disk;
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        if (permission.getStickyBit()) {
            super.setPermission(path, permission);
        } else {
            Files.setPosixFilePermissions(
                    pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
        }
    }
}

package dev.ladle.transfer.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;
import org.apache.hadoop.security.AccessControlException;

/** Turns a file system's exceptions into messages for users. */
public final class FileErrorMessages {
    private FileErrorMessages() {}

    /** Whether the file system has refused an operation, as opposed to failing for a while. */
    public static boolean refused(IOException failure) {
        return failure instanceof FileSystemException || failure instanceof AccessControlException;
    }

    /** NIO's messages give only the path, and those from HDFS go on with the server's stack trace. */
    public static String describe(IOException failure) {
        String text = Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                .lines()
                .findFirst()
                .orElse("");
        if (failure instanceof AccessDeniedException) {
            return text + ": permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return text + ": no such file or directory";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return text + ": it exists already";
        }
        return failure instanceof NotDirectoryException ? text + ": not a directory" : text;
    }
}

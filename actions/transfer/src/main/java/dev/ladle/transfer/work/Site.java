package dev.ladle.transfer.work;

import java.nio.file.Path;

/** What a dialect may use of the process in which it opens a connection. Any thread may call it. */
public interface Site {
    /** Finds JDBC drivers, dialects and formats, the user's included. */
    ClassLoader classLoader();

    /** Where relative paths in JDBC URLs resolve. */
    Path workingDirectory();

    void info(String message);

    void warn(String message);
}

package dev.ladle.connector;

import dev.ladle.engine.action.Workplace;
import java.nio.file.Path;
import java.util.Optional;

/** A command that has passed all rules, and what it runs with. */
public interface CommandContext {
    SqoopCommand command();

    /** Already under the command's {@code -D} settings and {@code -libjars}. */
    Workplace workplace();

    /** A file that a flag names on local disk, whatever the default file system is. */
    Path localFile(String name);

    /** The password in a file, local or on HDFS. It is masked from then on. */
    String readPassword(String file);

    /** Asks on the terminal, and masks the answer from then on. Empty when nobody is there to ask. */
    Optional<String> askPassword(String prompt);
}

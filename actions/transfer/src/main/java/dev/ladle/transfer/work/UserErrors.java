package dev.ladle.transfer.work;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.transfer.storage.FileErrorMessages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Turns the failures that a user can mend into {@link LadleException}s, which are shown without a stack trace. */
public final class UserErrors {
    private UserErrors() {}

    public static <T> T explained(FileWork<T> work) {
        try {
            return work.run();
        } catch (MetastoreException e) {
            throw new LadleException(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw new LadleException(FileErrorMessages.describe(e), e);
        } catch (UncheckedIOException e) {
            throw new LadleException(FileErrorMessages.describe(Objects.requireNonNull(e.getCause())), e);
        }
    }

    /** Work that may touch files. */
    public interface FileWork<T> {
        T run() throws IOException;
    }
}

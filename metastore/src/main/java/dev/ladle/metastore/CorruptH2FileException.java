package dev.ladle.metastore;

import java.io.EOFException;
import java.io.IOException;
import java.util.Set;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;

/** An H2 file does not hold what was written to it. */
final class CorruptH2FileException extends IOException {
    private static final Set<Integer> H2_CODES = Set.of(DataUtils.ERROR_FILE_CORRUPT, DataUtils.ERROR_CHUNK_NOT_FOUND);

    CorruptH2FileException(String message) {
        super(message);
    }

    static CorruptH2FileException partMissing() {
        return new CorruptH2FileException("the file is cut short or damaged");
    }

    /** Whether damage caused a failure. H2 meets most of it only when it reads the page. */
    static boolean explains(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CorruptH2FileException
                || failure instanceof EOFException
                || (failure instanceof MVStoreException h2 && H2_CODES.contains(h2.getErrorCode()))
                || (cause != null && explains(cause));
    }
}

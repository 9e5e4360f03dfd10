package dev.ladle.engine.secrets;

import java.util.Arrays;
import java.util.List;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps URLs out of the log of PostgreSQL's driver, which warns of one that it cannot parse by quoting it. It also quotes
 * pieces that no pattern could recognise, such as a password that it took for the port, so all it quotes is masked.
 */
public final class PostgresUrlLogFilter {
    /** Held here, because the JDK forgets a logger that nobody refers to, and its filter with it. */
    private static final List<Logger> LOGGERS =
            List.of(Logger.getLogger("org.postgresql.Driver"), Logger.getLogger("org.postgresql.util.PGPropertyUtil"));

    private PostgresUrlLogFilter() {}

    /** A filter that the application has set stays in force. */
    public static synchronized void maskUrls() {
        for (Logger logger : LOGGERS) {
            if (!(logger.getFilter() instanceof UrlFilter)) {
                logger.setFilter(new UrlFilter(logger.getFilter()));
            }
        }
    }

    private record UrlFilter(@Nullable Filter next) implements Filter {
        @Override
        public boolean isLoggable(LogRecord entry) {
            if (entry.getParameters() != null
                    && String.valueOf(entry.getMessage()).matches("(?is).*url.*")) {
                entry.setParameters(Arrays.stream(entry.getParameters())
                        .map(any -> SecretMasker.MASK)
                        .toArray());
            }
            return next == null || next.isLoggable(entry);
        }
    }
}

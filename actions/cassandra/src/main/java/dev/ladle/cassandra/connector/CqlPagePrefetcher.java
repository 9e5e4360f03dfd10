package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.ladle.cassandra.cluster.CqlFailureMessages;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Runs several queries at once, each a page ahead of the reader. Their pages are taken in turn and not as they arrive,
 * so that a table which has not changed is read in the same order every time.
 */
final class CqlPagePrefetcher {

    private final CqlTableSession table;
    private final Iterator<BoundStatement> waiting;
    private final TransferContext context;
    private final Queue<CompletionStage<AsyncResultSet>> asked = new ArrayDeque<>();
    private Iterator<Row> rows = Collections.emptyIterator();

    CqlPagePrefetcher(CqlTableSession table, List<BoundStatement> queries, int readers, TransferContext context) {
        this.table = table;
        this.waiting = queries.iterator();
        this.context = context;
        for (int reader = 0; reader < readers; reader++) {
            startQuery();
        }
    }

    /** Null at the end. */
    @Nullable
    Row next() {
        while (!rows.hasNext()) {
            if (asked.isEmpty()) {
                return null;
            }
            AsyncResultSet page = await(asked.remove().toCompletableFuture());
            if (page.hasMorePages()) {
                asked.add(page.fetchNextPage());
            } else {
                startQuery();
            }
            rows = page.currentPage().iterator();
        }
        return rows.next();
    }

    private void startQuery() {
        if (waiting.hasNext()) {
            asked.add(table.session().executeAsync(waiting.next()));
        }
    }

    private AsyncResultSet await(CompletableFuture<AsyncResultSet> page) {
        String failed = "Cannot read " + table.name() + " from Cassandra: ";
        Cancellation.Registration watch = context.cancellation().onRequest(() -> page.cancel(false));
        try (watch) {
            return page.join();
        } catch (CancellationException e) {
            throw new TransferException(failed + "cancelled.", e);
        } catch (CompletionException e) {
            throw new TransferException(failed + CqlFailureMessages.of(e), e);
        }
    }
}

package dev.ladle.metastore;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** The database behind the stores, which several processes may share. Any thread may use it. */
public interface Metastore extends TextCipher, AutoCloseable {
    /**
     * Runs work in one transaction, which no other thread or process overlaps. Keep it short, and take no lock in it:
     * it may run on another thread. A call inside another joins the outer transaction. Its SQL must suit both H2 and
     * PostgreSQL. Once it has returned, its changes survive a power cut.
     */
    <T> T transaction(Function<Handle, T> work);

    default void update(Consumer<Handle> work) {
        transaction(handle -> {
            work.accept(handle);
            return true;
        });
    }

    /** Runs one statement, and returns how many rows it changed. Like the queries below, it is a {@link #transaction}. */
    default int execute(String sql, @Nullable Object... arguments) {
        return transaction(handle -> handle.execute(sql, arguments));
    }

    default <T> List<T> rows(RowMapper<T> mapper, String sql, @Nullable Object... arguments) {
        return transaction(handle -> handle.select(sql, arguments).map(mapper).list());
    }

    /** The values of a query's only column. */
    default <T> List<T> values(Class<T> type, String sql, Object... arguments) {
        return transaction(handle -> handle.select(sql, arguments).mapTo(type).list());
    }

    /** The value of a query that gives at most one. */
    default <T> Optional<T> value(Class<T> type, String sql, Object... arguments) {
        return values(type, sql, arguments).stream().findFirst();
    }

    /** Where the store is, for messages. */
    String location();

    @Override
    void close();
}

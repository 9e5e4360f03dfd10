package dev.ladle.metastore;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The database behind the stores, which several processes may share. Any thread may use it. */
public interface Metastore extends SqlStatements, TextCipher, AutoCloseable {
    /**
     * Runs work in one transaction, which no other thread or process overlaps. Keep it short, and take no lock in it:
     * it may run on another thread. A call inside another joins the outer transaction. Its SQL must suit both H2 and
     * PostgreSQL. Once it has returned, its changes survive a power cut.
     */
    <T> T transaction(Function<SqlSession, T> work);

    default void update(Consumer<SqlSession> work) {
        transaction(session -> {
            work.accept(session);
            return true;
        });
    }

    /** Like each query, this is a {@link #transaction}. */
    @Override
    default int execute(String sql, @Nullable Object... arguments) {
        return transaction(session -> session.execute(sql, arguments));
    }

    @Override
    default <T> List<T> rows(RowMapper<T> mapper, String sql, @Nullable Object... arguments) {
        return transaction(session -> session.rows(mapper, sql, arguments));
    }

    /** Where the store is, for messages. */
    String location();

    @Override
    void close();
}

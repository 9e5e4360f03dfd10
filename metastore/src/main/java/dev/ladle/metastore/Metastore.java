package dev.ladle.metastore;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** The database behind the stores, which several processes may share. Any thread may use it. */
public interface Metastore extends TextCipher, AutoCloseable {
    /**
     * Runs work in one transaction, which no other thread or process overlaps. Keep it short, and take no lock in it:
     * it may run on another thread. A call inside another joins the outer transaction. Its SQL must suit both H2 and
     * PostgreSQL.
     */
    <T> T transaction(Function<Handle, T> work);

    default void update(Consumer<Handle> work) {
        transaction(handle -> {
            work.accept(handle);
            return true;
        });
    }

    /** Waits until all that was committed would also survive a power cut. */
    void sync();

    /** Where the store is, for messages. */
    String location();

    @Override
    void close();
}

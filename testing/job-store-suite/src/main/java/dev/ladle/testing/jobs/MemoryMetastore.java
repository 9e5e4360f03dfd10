package dev.ladle.testing.jobs;

import dev.ladle.metastore.Metastore;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The real job table in an H2 database in memory, for tests that need hundreds of stores. */
public final class MemoryMetastore implements Metastore {
    private final Handle handle = Jdbi.open("jdbc:h2:mem:" + UUID.randomUUID());

    private Optional<Runnable> onCommitChange = Optional.empty();

    public MemoryMetastore() {
        handle.execute("RUNSCRIPT FROM 'classpath:/dev/ladle/metastore/migrations/V2__jobs.sql'");
    }

    /** Has an action run after each transaction that changes a commit record. */
    public void onCommitChange(Optional<Runnable> action) {
        onCommitChange = action;
    }

    /** Lets every lease run out, as it does some time after its process has died. */
    public synchronized void expireLeases() {
        handle.execute(
                "UPDATE job_entry SET content = REGEXP_REPLACE(content, ?, ?) WHERE shelf = 'lease'",
                "\"expires\":\\d+",
                "\"expires\":" + Instant.now().minusSeconds(1).toEpochMilli());
    }

    /** Returns what puts the store back as it is now. */
    public Runnable backUp() {
        List<String> script = handle.select("SCRIPT").mapTo(String.class).stream()
                .filter(line -> line.startsWith("INSERT"))
                .toList();
        return () -> {
            clear();
            try (Statement statement = handle.getConnection().createStatement()) {
                for (String line : script) {
                    statement.execute(line);
                }
                statement.execute("DELETE FROM job_entry WHERE shelf = 'lease'");
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        };
    }

    public void clear() {
        handle.execute("DELETE FROM job_entry");
    }

    @Override
    public synchronized <T> T transaction(Function<Handle, T> work) {
        if (onCommitChange.isEmpty() || handle.isInTransaction()) {
            return handle.inTransaction(work::apply);
        }
        List<String> before = commitRecords();
        T result = handle.inTransaction(work::apply);
        if (!commitRecords().equals(before)) {
            onCommitChange.get().run();
        }
        return result;
    }

    private List<String> commitRecords() {
        return handle.select("SELECT content FROM job_entry WHERE shelf = 'commit' ORDER BY name")
                .mapTo(String.class)
                .list();
    }

    @Override
    public byte[] encrypt(String text) {
        throw new UnsupportedOperationException("Imports encrypt nothing");
    }

    @Override
    public String decrypt(byte[] ciphertext) {
        throw new UnsupportedOperationException("Imports encrypt nothing");
    }

    @Override
    public String location() {
        return "memory";
    }

    @Override
    public void close() {
        handle.close();
    }
}

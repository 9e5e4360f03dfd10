package dev.ladle.testing.jobs;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.SqlSession;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** The real job table in an H2 database in memory, for tests that need hundreds of stores. */
public final class MemoryMetastore implements Metastore {
    private final SqlSession session = connect();

    private Optional<Runnable> onCommitChange = Optional.empty();
    private boolean underWay;

    public MemoryMetastore() {
        session.execute("RUNSCRIPT FROM 'classpath:/dev/ladle/metastore/migrations/V2__jobs.sql'");
    }

    /** Has an action run after each transaction that changes a commit record. */
    public void onCommitChange(Optional<Runnable> action) {
        onCommitChange = action;
    }

    /** Lets every lease run out, as it does some time after its process has died. */
    public synchronized void expireLeases() {
        session.execute(
                "UPDATE job_entry SET content = REGEXP_REPLACE(content, ?, ?) WHERE shelf = 'lease'",
                "\"expires\":\\d+",
                "\"expires\":" + Instant.now().minusSeconds(1).toEpochMilli());
    }

    /** Returns what puts the store back as it is now. */
    public Runnable backUp() {
        List<String> script = session.values(String.class, "SCRIPT").stream()
                .filter(line -> line.startsWith("INSERT"))
                .toList();
        return () -> {
            clear();
            try (Statement statement = session.connection().createStatement()) {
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
        session.execute("DELETE FROM job_entry");
    }

    @Override
    public synchronized <T> T transaction(Function<SqlSession, T> work) {
        if (underWay) {
            return work.apply(session);
        }
        Optional<List<String>> before = onCommitChange.map(action -> commitRecords());
        T result;
        underWay = true;
        try {
            result = session.inTransaction(work);
        } finally {
            underWay = false;
        }
        if (before.isPresent() && !commitRecords().equals(before.get())) {
            onCommitChange.ifPresent(Runnable::run);
        }
        return result;
    }

    private static SqlSession connect() {
        try {
            return new SqlSession(DriverManager.getConnection("jdbc:h2:mem:" + UUID.randomUUID()));
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private List<String> commitRecords() {
        return session.values(String.class, "SELECT content FROM job_entry WHERE shelf = 'commit' ORDER BY name");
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
        session.close();
    }
}

package dev.ladle.metastore;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs queued transactions one after another under one shared commit, since a commit costs more than most of them
 * do. One that fails is rolled back alone, and no caller gets its result before the commit.
 */
final class GroupCommit {
    /** A group takes in no more after this long, as its first members are waiting. */
    private static final Duration LONGEST = Duration.ofMillis(50);

    private final Deque<Member<?>> waiting = new ConcurrentLinkedDeque<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Executor thread;
    private final Consumer<Consumer<SqlSession>> inTransaction;
    private final Runnable afterRollback;

    /** The groups run on the thread, each in the one database transaction that {@code inTransaction} gives it. */
    GroupCommit(Executor thread, Consumer<Consumer<SqlSession>> inTransaction, Runnable afterRollback) {
        this.thread = thread;
        this.inTransaction = inTransaction;
        this.afterRollback = afterRollback;
    }

    /** The answer fails with a {@link RejectedExecutionException} once the thread takes no more work. */
    <T> CompletableFuture<T> add(Function<SqlSession, T> work, boolean ahead) {
        Member<T> member = new Member<>(work);
        if (ahead) {
            waiting.addFirst(member);
        } else {
            waiting.addLast(member);
        }
        scheduleGroup();
        return member.answer;
    }

    /** Schedules one group at a time, so that the thread's other work waits for one group and not for all. */
    private void scheduleGroup() {
        if (!waiting.isEmpty() && scheduled.compareAndSet(false, true)) {
            try {
                thread.execute(() -> {
                    try {
                        commitNext();
                    } finally {
                        scheduled.set(false);
                        scheduleGroup();
                    }
                });
            } catch (RejectedExecutionException e) {
                scheduled.set(false);
                Stream.generate(waiting::poll)
                        .takeWhile(Objects::nonNull)
                        .forEach(member -> member.answer.completeExceptionally(e));
            }
        }
    }

    private void commitNext() {
        Member<?> first = waiting.poll();
        if (first == null) {
            return;
        }
        List<Member<?>> group = new ArrayList<>(List.of(first));
        try {
            inTransaction.accept(session -> run(group, session));
            group.forEach(member -> member.completion.run());
        } catch (RuntimeException | Error e) {
            group.forEach(member -> member.answer.completeExceptionally(e));
        }
    }

    private void run(List<Member<?>> group, SqlSession session) {
        long start = System.nanoTime();
        // It needs no savepoint: nothing else is lost if it takes the transaction with it.
        group.get(0).run(session);
        while (System.nanoTime() - start < LONGEST.toNanos()) {
            Member<?> next = waiting.poll();
            if (next == null) {
                return;
            }
            group.add(next);
            try {
                runOrUndo(next, session);
            } catch (SQLException e) {
                throw new UncheckedSqlException(e);
            }
        }
    }

    private void runOrUndo(Member<?> member, SqlSession session) throws SQLException {
        Savepoint before = session.connection().setSavepoint();
        try {
            member.run(session);
        } catch (RuntimeException | Error e) {
            session.connection().rollback(before);
            afterRollback.run();
            member.completion = () -> member.answer.completeExceptionally(e);
        }
    }

    private static final class Member<T> {
        private final Function<SqlSession, T> work;
        private final CompletableFuture<T> answer = new CompletableFuture<>();

        /** Completes the answer, once the group is committed. */
        private Runnable completion = () -> {};

        Member(Function<SqlSession, T> work) {
            this.work = work;
        }

        void run(SqlSession session) {
            T value = work.apply(session);
            completion = () -> answer.complete(value);
        }
    }
}

package dev.ladle.testing.destinations;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.SqlSession;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.LeaseTimings;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationCommitHistory;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Bucket;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Wraps a file system, a metastore and JDBC connections, and disturbs one of the calls made to them. */
public final class Faults {
    private static final Set<String> WITH_EFFECT = Set.of(
            "create",
            "createDirectories",
            "rename",
            "delete",
            "startUploads",
            "copy",
            "complete",
            "remove",
            "removeUnchanged",
            "write",
            "close",
            "transaction",
            "prepare",
            "commit",
            "abort",
            "cleanUp");

    private final Kind kind;
    private final Predicate<String> chosen;
    private final Runnable rival;
    private final List<String> calls = new ArrayList<>();
    private Optional<String> struck = Optional.empty();
    private final Thread owner = Thread.currentThread();
    private int depth;

    private Faults(Kind kind, Predicate<String> chosen, Runnable rival) {
        this.kind = kind;
        this.chosen = chosen;
        this.rival = rival;
    }

    /** Strikes the call with this number, counted from 0. The rival runs during a {@link Kind#STALL}. */
    public static Faults atCall(int number, Kind kind, Runnable rival) {
        AtomicInteger count = new AtomicInteger();
        return new Faults(kind, call -> count.getAndIncrement() == number, rival);
    }

    /** Strikes the first call whose name and arguments match a pattern. */
    public static Faults at(String pattern, Kind kind, Runnable rival) {
        return new Faults(kind, Pattern.compile(pattern).asPredicate(), rival);
    }

    /** Strikes the call with this number among those that match a pattern. */
    public static Faults atMatch(String pattern, int number, Kind kind, Runnable rival) {
        AtomicInteger count = new AtomicInteger();
        return new Faults(
                kind, Pattern.compile(pattern).asPredicate().and(call -> count.getAndIncrement() == number), rival);
    }

    public static Faults none() {
        return new Faults(Kind.CRASH, call -> false, () -> {});
    }

    public static Faults crashAt(String pattern) {
        return at(pattern, Kind.CRASH, () -> {});
    }

    /** The call that was disturbed. Absent if the work ended before it. */
    public Optional<String> struck() {
        return struck;
    }

    public List<String> calls() {
        return calls;
    }

    /** What a transfer works with, whose tasks run on the calling thread and which never waits for a lease. */
    TransferEnvironment environment(Storage storage, Metastore metastore, Origin origin) {
        ClassLoader loader = getClass().getClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        TransferContext context = TransferContext.of(
                around(storage), loader, Path.of("").toAbsolutePath(), Monitor.ofLines(line -> {}), new Cancellation());
        CommitLog log = new CommitLog(
                new JobStore(around(metastore), Clock.systemUTC()),
                origin,
                new LeaseTimings(Duration.ofHours(1), Optional.of(Duration.ZERO)),
                context);
        return new TransferEnvironment(context, new SameThreadRunner(context), log);
    }

    public Storage around(Storage storage) {
        return proxy(Storage.class, storage, IOException::new);
    }

    public Metastore around(Metastore metastore) {
        return new Metastore() {
            @Override
            public <T> T transaction(Function<SqlSession, T> work) {
                return unchecked("transaction", () -> metastore.transaction(work));
            }

            @Override
            public byte[] encrypt(String text) {
                return metastore.encrypt(text);
            }

            @Override
            public String decrypt(byte[] ciphertext) {
                return metastore.decrypt(ciphertext);
            }

            @Override
            public String location() {
                return metastore.location();
            }

            @Override
            public void close() {}
        };
    }

    /** The calls that these make to a file system or a metastore can be disturbed too. */
    public Destination around(Destination destination) {
        return new Destination() {
            @Override
            public Traits traits() {
                return destination.traits();
            }

            @Override
            public Load begin(Request request) throws IOException {
                return proxy(Load.class, destination.begin(request), IOException::new);
            }

            @Override
            public Committer committer() {
                return proxy(Committer.class, destination.committer(), IOException::new);
            }

            @Override
            public DestinationCommitHistory history() {
                return destination.history();
            }

            @Override
            public <T> T supervise(UserErrors.FileWork<T> transfer) throws IOException {
                return destination.supervise(transfer);
            }
        };
    }

    public Connection around(Connection connection) {
        return proxy(Connection.class, connection, SQLException::new);
    }

    private <T> T unchecked(String name, Supplier<T> call) {
        // A transaction is named after the method of the lease that makes it, such as intend or done.
        String step = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().equals(Lease.class.getName()))
                        .map(frame -> " of " + frame.getMethodName())
                        .findFirst())
                .orElse("");
        try {
            return disturb(name, step, call::get, MetastoreException::new);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private <T> T proxy(Class<T> type, Object real, Function<String, Exception> failure) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
                    if (method.getName().matches("readText|writeText")) {
                        return InvocationHandler.invokeDefault(self, method, args);
                    }
                    boolean step = type == Load.class || type == Committer.class;
                    boolean canFail = method.getExceptionTypes().length > 0
                            && !method.getName().matches(step || type == Bucket.class ? "close" : "close|abort");
                    Object result = canFail
                            ? disturb(
                                    method.getName(),
                                    step ? " (step)" : Arrays.toString(args),
                                    () -> step
                                            ? transparently(() -> invoke(method, real, args))
                                            : invoke(method, real, args),
                                    failure)
                            : invoke(method, real, args);
                    if (result instanceof OutputStream stream) {
                        return around(stream);
                    }
                    if (result instanceof Optional<?> found && found.orElse(null) instanceof Bucket bucket) {
                        return Optional.of(proxy(Bucket.class, bucket, failure));
                    }
                    boolean jdbc = Statement.class.isAssignableFrom(method.getReturnType())
                            || method.getReturnType() == ResultSet.class;
                    return jdbc && result != null ? proxy(method.getReturnType(), result, failure) : result;
                }));
    }

    private OutputStream around(OutputStream stream) {
        return new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                checked("write", () -> out.write(bytes, offset, length));
            }

            @Override
            public void close() throws IOException {
                try (stream) {
                    checked("close", stream);
                }
            }
        };
    }

    private void checked(String name, Closeable call) throws IOException {
        try {
            disturb(
                    name,
                    "",
                    () -> {
                        call.close();
                        return true;
                    },
                    IOException::new);
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private <T> T disturb(String name, String arguments, Callable<T> call, Function<String, Exception> failure)
            throws Exception {
        if (!Thread.currentThread().equals(owner)) {
            // A destination's own threads are left alone, so that the calls are counted in a fixed order.
            return call.call();
        }
        if (kind == Kind.CRASH && struck.isPresent()) {
            throw failure.apply("the process is dead");
        }
        boolean counts = depth == 0 && (kind == Kind.FAIL_BEFORE || WITH_EFFECT.contains(name));
        boolean strike = counts && struck.isEmpty() && chosen.test(name + arguments);
        if (depth == 0) {
            calls.add(name + arguments);
        }
        if (strike) {
            struck = Optional.of("call " + calls.size() + ", " + name + arguments);
            if (kind == Kind.STALL) {
                rival.run();
            } else if (kind != Kind.FAIL_AFTER) {
                throw failure.apply("injected fault");
            }
        }
        depth++;
        try {
            T result = call.call();
            if (strike && kind == Kind.FAIL_AFTER) {
                throw failure.apply("injected fault");
            }
            return result;
        } finally {
            depth--;
        }
    }

    private Object transparently(Callable<Object> call) throws Exception {
        depth--;
        try {
            return call.call();
        } finally {
            depth++;
        }
    }

    private static Object invoke(Method method, Object real, Object[] arguments) throws Exception {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw (Exception) e.getCause();
        }
    }

    /** What happens at the chosen call. All but the first choose among the calls that can change something. */
    public enum Kind {
        /** It fails, and has no effect. */
        FAIL_BEFORE,
        /** It takes effect, and then reports a failure. */
        FAIL_AFTER,
        /** It and all later calls fail, as when the process is killed. */
        CRASH,
        /** The process stands still while a rival runs. */
        STALL
    }
}

package dev.ladle.transfer.work;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.transfer.storage.SchemeRoutingFileStorage;
import dev.ladle.transfer.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The process that plans a transfer or runs one of its tasks. Any thread may call it. */
public interface TransferContext extends Site {
    static TransferContext of(
            Storage storage, ClassLoader loader, Path directory, Monitor monitor, Cancellation cancellation) {
        record Fixed(
                Storage storage,
                ClassLoader classLoader,
                Path workingDirectory,
                Monitor monitor,
                Cancellation cancellation)
                implements TransferContext {}
        return new Fixed(storage, loader, directory, monitor, cancellation);
    }

    static TransferContext of(Workplace workplace) {
        Storage storage = new SchemeRoutingFileStorage(() -> workplace.files().hadoop());
        return of(
                storage,
                workplace.classLoader(),
                workplace.workingDirectory(),
                workplace.monitor(),
                workplace.cancellation());
    }

    Storage storage();

    Monitor monitor();

    Cancellation cancellation();

    default TransferContext with(Monitor other) {
        return of(storage(), classLoader(), workingDirectory(), other, cancellation());
    }

    default TransferContext with(Cancellation other) {
        return of(storage(), classLoader(), workingDirectory(), monitor(), other);
    }

    @Override
    default void info(String message) {
        monitor().info(message);
    }

    @Override
    default void warn(String message) {
        monitor().warn(message);
    }

    /** Waits, and throws {@link CancellationException} if the work is cancelled before or meanwhile. */
    default void sleep(Duration length) {
        CountDownLatch cancelled = new CountDownLatch(1);
        try (Cancellation.Registration ignored = cancellation().onRequest(cancelled::countDown)) {
            if (!cancelled.await(length.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new CancellationException("killed");
    }
}

package dev.ladle.engine.files;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is made once, on first use. */
final class Lazy<T> implements Supplier<T> {
    private final Supplier<T> maker;
    private @Nullable T value;

    Lazy(Supplier<T> maker) {
        this.maker = maker;
    }

    @Override
    public synchronized T get() {
        if (value == null) {
            value = maker.get();
        }
        return value;
    }
}

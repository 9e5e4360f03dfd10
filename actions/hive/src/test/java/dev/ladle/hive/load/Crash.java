package dev.ladle.hive.load;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.mockito.Mockito;

/** Stands for a process that dies: the chosen call takes effect, but its reply is lost, and no later call is made. */
final class Crash {
    private final Predicate<String> last;
    private Optional<String> struck = Optional.empty();

    /** The predicate sees each call's name and arguments. */
    Crash(Predicate<String> last) {
        this.last = last;
    }

    /** Absent if the work ended first. */
    Optional<String> struck() {
        return struck;
    }

    /** Closing still works, as a dead process's leases are free. What the calls return is watched too, if it is a nested type. */
    <T> T around(Class<T> type, T real, Class<?>... nested) {
        return Mockito.mock(type, invocation -> {
            Method method = invocation.getMethod();
            Object[] arguments = invocation.getRawArguments();
            method.setAccessible(true);
            Callable<Object> call = () -> {
                try {
                    return method.invoke(real, arguments);
                } catch (InvocationTargetException e) {
                    throw (Exception) e.getCause();
                }
            };
            Object result = method.getName().equals("close")
                    ? call.call()
                    : watch(method.getName() + Arrays.toString(arguments), call);
            return Arrays.asList(nested).contains(method.getReturnType())
                    ? wrap(method.getReturnType(), result)
                    : result;
        });
    }

    private <T> T wrap(Class<T> type, Object real) {
        return around(type, type.cast(real));
    }

    private Object watch(String name, Callable<Object> call) throws Exception {
        if (struck.isEmpty()) {
            Object result = call.call();
            if (!last.test(name)) {
                return result;
            }
            struck = Optional.of(name);
        }
        throw new IllegalStateException("the process is dead");
    }
}

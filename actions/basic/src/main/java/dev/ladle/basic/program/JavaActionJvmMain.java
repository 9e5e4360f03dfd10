package dev.ladle.basic.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/**
 * The main class of a java action's JVM. As under Oozie, the action is over when the user's main method returns,
 * whatever threads it has left. It may use nothing but the JDK.
 */
public final class JavaActionJvmMain {
    private JavaActionJvmMain() {}

    /**
     * Takes a file for a failure's message, the user's class, and its arguments. Each is URL-encoded, because the JVM
     * would decode them by the locale, and a container has none.
     */
    public static void main(String[] encoded) throws IOException {
        String[] args = Arrays.stream(encoded)
                .map(word -> URLDecoder.decode(word, UTF_8))
                .toArray(String[]::new);
        Optional<String> failure = call(args[1], Arrays.copyOfRange(args, 2, args.length));
        if (failure.isPresent()) {
            Files.write(Path.of(args[0]), failure.get().getBytes(UTF_8));
        }
        System.exit(failure.isPresent() ? 1 : 0);
    }

    private static Optional<String> call(String mainClass, String[] args) {
        try {
            Method main = Class.forName(mainClass).getMethod("main", String[].class);
            // The class need not be public.
            main.setAccessible(true);
            main.invoke(null, (Object) args);
            return Optional.empty();
        } catch (ClassNotFoundException e) {
            return Optional.of("no jar holds " + mainClass + ". Put it in the application's lib directory");
        } catch (NoSuchMethodException e) {
            return Optional.of(mainClass + " has no method public static void main(String[])");
        } catch (InvocationTargetException | ExceptionInInitializerError e) {
            return thrown(mainClass, Objects.requireNonNullElse(e.getCause(), e));
        } catch (IllegalAccessException | LinkageError e) {
            return thrown(mainClass, e);
        }
    }

    private static Optional<String> thrown(String mainClass, Throwable failure) {
        failure.printStackTrace();
        return Optional.of(mainClass + " threw " + failure);
    }
}

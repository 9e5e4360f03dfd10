package dev.ladle.engine.yarn;

import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Shortens Hadoop's messages, which carry stack traces and links, to what they say. */
final class YarnDiagnostics {
    private static final int MAX_LINES = 20;
    private static final Pattern STACK_FRAME = Pattern.compile("\\s+(at .*\\(.*\\).*|\\.\\.\\. \\d+ more)");
    private static final Pattern NOISE =
            Pattern.compile("^(org\\.apache\\.hadoop\\.[\\w.]+Exception: )+|; For more details see:.*");

    private YarnDiagnostics() {}

    static String of(Throwable failure) {
        return of(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    }

    static String of(String text) {
        return text.lines()
                .filter(line -> !line.isBlank() && !STACK_FRAME.matcher(line).matches())
                .map(line -> NOISE.matcher(line).replaceAll("").strip())
                .distinct()
                .limit(MAX_LINES)
                .collect(Collectors.joining("\n"));
    }
}

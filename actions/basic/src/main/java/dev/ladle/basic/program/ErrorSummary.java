package dev.ladle.basic.program;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Picks the lines of a command's output that explain its failure. For most commands these are the last on standard
 * error. A tool that writes a log there goes on after its error, so its last exception is taken instead.
 */
final class ErrorSummary {
    private static final int LINES_KEPT = 3;
    private static final int LONGEST_LINE = 2000;
    private static final String UNCAUGHT = "Exception in thread \"main\" ";
    private static final String CAUSED_BY = "Caused by: ";

    /** The first line of a Java stack trace, the last of one of Python's, or a launcher's own complaint. */
    private static final Pattern EXCEPTION = Pattern.compile("[\\w.$]{0,200}(?:Error|Exception)(?::|$)");

    private static final String TRACEBACK = "Traceback (most recent call last):";

    /** The end of a traceback. The name of an exception in Python need not say that it is one. */
    private static final Pattern RAISED = Pattern.compile("[A-Za-z_][\\w.]{0,200}(?::|$)");

    /** Spark's report that a Python program has failed, which has already said why. */
    private static final String ONLY_A_STATUS = "org.apache.spark.SparkUserAppException";

    /** PySpark's wrapper of a Java exception, which follows on the next line. */
    private static final String FROM_JAVA = "py4j.protocol.Py4JJavaError";

    private final boolean writesLog;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private String exception = "";
    private String cause = "";
    private boolean uncaught;
    private boolean inTraceback;

    ErrorSummary(boolean writesLog) {
        this.writesLog = writesLog;
    }

    /** Whether standard error carries the command's own log. */
    boolean writesLog() {
        return writesLog;
    }

    synchronized void printedError(String line) {
        printed(line);
        if (!line.isBlank() && line.length() <= LONGEST_LINE) {
            lastLines.addLast(line.strip());
            if (lastLines.size() > LINES_KEPT) {
                lastLines.removeFirst();
            }
        }
    }

    synchronized void printed(String output) {
        if (!writesLog || output.contains(ONLY_A_STATUS)) {
            return;
        }
        // A line that is cut short could end in a part of a password, which would not be masked.
        String line =
                output.length() <= LONGEST_LINE ? output.stripTrailing() : output.substring(0, output.indexOf(':') + 1);
        if (line.startsWith(UNCAUGHT)) {
            uncaught = true;
            exception = line.substring(UNCAUGHT.length());
            cause = "";
        } else if (line.startsWith(CAUSED_BY)) {
            cause = line;
        } else if (exception.startsWith(FROM_JAVA) && cause.isEmpty() && line.startsWith(": ")) {
            cause = line.substring(": ".length());
        } else if (line.equals(TRACEBACK)) {
            inTraceback = true;
        } else if (!uncaught && (inTraceback ? RAISED : EXCEPTION).matcher(line).lookingAt()) {
            inTraceback = false;
            exception = line;
            cause = "";
        }
    }

    synchronized List<String> lines() {
        return exception.isEmpty()
                ? List.copyOf(lastLines)
                : Stream.of(exception, cause).filter(line -> !line.isEmpty()).toList();
    }

    /** What escaped from the main method of a JVM that the command started, or nothing. */
    synchronized String uncaughtException() {
        return uncaught ? String.join("\n", lines()) : "";
    }
}

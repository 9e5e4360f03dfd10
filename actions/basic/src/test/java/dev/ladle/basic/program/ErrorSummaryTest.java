package dev.ladle.basic.program;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ErrorSummaryTest {
    private final ErrorSummary summary = new ErrorSummary(true);

    @Test
    void takesWhatEscapedFromMainWithItsRootCause() {
        """
        Exception in thread "main" shop.Failed: no report
        \tat shop.Report.main(Report.java:1)
        Caused by: java.io.IOException: cannot write
        Caused by: java.io.IOException: disk full
        java.lang.InterruptedException: in a shutdown hook
        24/01/01 00:00:00 INFO ShutdownHookManager: Shutdown hook called
        """.lines().forEach(summary::printedError);

        assertThat(summary.uncaughtException())
                .isEqualTo("shop.Failed: no report\nCaused by: java.io.IOException: disk full");
    }

    @Test
    void takesTheEndOfATracebackWhateverTheExceptionIsCalled() {
        """
        Traceback (most recent call last):
          File "main.py", line 7, in <module>
        24/01/01 00:00:00 INFO SparkContext: Invoking stop() from shutdown hook
        shop.Closed: on Sundays
        done
        """.lines().forEach(summary::printed);

        assertThat(summary.lines()).containsExactly("shop.Closed: on Sundays");
    }

    @Test
    void takesTheJavaExceptionBehindPySparksWrapper() {
        """
        Traceback (most recent call last):
          File "main.py", line 7, in <module>
        py4j.protocol.Py4JJavaError: An error occurred while calling o62.load.
        : java.sql.SQLException: No suitable driver
        \tat java.sql/java.sql.DriverManager.getDriver(DriverManager.java:299)
        """.lines().forEach(summary::printed);
        summary.printedError("org.apache.spark.SparkUserAppException: User application exited with 1");

        assertThat(summary.uncaughtException()).isEmpty();
        assertThat(summary.lines())
                .containsExactly(
                        "py4j.protocol.Py4JJavaError: An error occurred while calling o62.load.",
                        "java.sql.SQLException: No suitable driver");
    }
}

package dev.ladle.app.runs;

import picocli.CommandLine.Parameters;

/** How a command names a run. */
final class RunIdParameter {
    @Parameters(index = "0", paramLabel = "ID", description = "A run's id, or just the number that starts it.")
    private String value = "";

    String value() {
        return value;
    }
}

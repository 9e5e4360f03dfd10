package dev.ladle.app.runs;

import picocli.CommandLine.Parameters;

/** The parameter that names a run. */
final class RunIdParameter {
    @Parameters(index = "0", paramLabel = "ID", description = "A run's id, or just the number that starts it.")
    private String value = "";

    String value() {
        return value;
    }
}

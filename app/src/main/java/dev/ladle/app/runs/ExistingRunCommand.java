package dev.ladle.app.runs;

import picocli.CommandLine.Parameters;

/** A command that names a run, and then shows it. */
abstract class ExistingRunCommand extends RunReportingCommand {
    static final String ID = "A run's id, or just the number that starts it.";

    @Parameters(index = "0", paramLabel = "ID", description = ID)
    String id = "";
}

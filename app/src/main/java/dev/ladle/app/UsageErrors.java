package dev.ladle.app;

import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Explains a command line that cannot be understood. */
final class UsageErrors {
    private static final int EXIT_CODE = 2;
    private static final Set<String> OOZIE_COMMANDS = Set.of("job", "jobs", "admin");

    private UsageErrors() {}

    static int explain(ParameterException misuse, SecretMasker masker) {
        CommandLine command = misuse.getCommandLine();
        PrintWriter err = command.getErr();
        if (command.getParent() != null) {
            err.println("ladle: " + masker.mask(String.valueOf(misuse.getMessage())));
            UnmatchedArgumentException.printSuggestions(misuse, err);
        } else if (misuse instanceof UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0);
            err.println("ladle: there is no " + (word.startsWith("-") ? "option " : "command ") + masker.mask(word));
            elsewhere(word).ifPresentOrElse(err::println, () -> unmatched.printSuggestions(err));
        } else {
            command.usage(err);
            return EXIT_CODE;
        }
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return EXIT_CODE;
    }

    /** Where a word that is typed out of habit belongs. */
    private static Optional<String> elsewhere(String word) {
        Optional<String> sqoop =
                ConnectorRegistry.builtIn().tool(word).map(tool -> "Sqoop's tool is 'sqoop " + tool + "'.");
        if (!OOZIE_COMMANDS.contains(word)) {
            return sqoop;
        }
        return Optional.of(sqoop.map(line -> line + " ").orElse("") + "'oozie " + word
                + "' works against 'ladle server'; without one, use run, runs, show, logs, kill or rerun.");
    }
}

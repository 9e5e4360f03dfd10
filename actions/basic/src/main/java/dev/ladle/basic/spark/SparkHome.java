package dev.ladle.basic.spark;

import dev.ladle.basic.program.InstalledTool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The user's installation of Spark. */
record SparkHome(Path directory) {
    static final InstalledTool TOOL =
            new InstalledTool("Spark", "ladle.spark.home", "SPARK_HOME", home -> new SparkHome(home).missing());

    Path submit() {
        return directory.resolve("bin/spark-submit");
    }

    Path defaults(Map<String, String> environment) {
        return Optional.ofNullable(environment.get("SPARK_CONF_DIR"))
                .map(Path::of)
                .orElse(directory.resolve("conf"))
                .resolve(SparkDefaults.FILE);
    }

    private Optional<String> missing() {
        return Files.isExecutable(submit()) ? Optional.empty() : Optional.of(submit() + " is not on this machine");
    }

    /** Spark's scripts find their own directory if the variable is empty. */
    String assignment() {
        return TOOL.variable() + "=" + (directory.isAbsolute() ? directory : "");
    }
}

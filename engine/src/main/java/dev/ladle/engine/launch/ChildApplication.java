package dev.ladle.engine.launch;

import java.util.List;
import java.util.Optional;

/**
 * An application that an action's program submitted to YARN.
 *
 * @param failure what the resource manager says, if the application failed or was killed
 * @param driverOutput the last lines that the driver of a failed Spark application printed in its container
 */
public record ChildApplication(String id, Optional<String> failure, List<String> driverOutput) {}
